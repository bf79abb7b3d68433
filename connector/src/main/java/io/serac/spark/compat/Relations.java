package io.serac.spark.compat;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** What Spark's own readers make of a table or folder. */
public final class Relations {
  private Relations() {}

  /** The files that Spark would read, with their partition's values. */
  public record Index(StructType partitionSchema, List<String> roots, List<Entry> entries) {}

  public record Entry(InternalRow values, String path, long length, long modifiedMillis) {}

  /** Empty unless one of Spark's file formats reads these rows. */
  public static Optional<Index> index(Dataset<Row> rows) {
    return leafOf(rows).flatMap(Relations::filesOf).map(Relations::indexOf);
  }

  private static Index indexOf(HadoopFsRelation relation) {
    List<Entry> entries = new ArrayList<>();
    for (PartitionDirectory folder :
        CollectionConverters.asJava(relation.location().listFiles(none(), none()))) {
      for (FileStatusWithMetadata file : CollectionConverters.asJava(folder.files())) {
        entries.add(
            new Entry(
                folder.values(),
                file.getPath().toString(),
                file.getLen(),
                file.getModificationTime()));
      }
    }
    List<Path> roots = CollectionConverters.asJava(relation.location().rootPaths());
    return new Index(relation.partitionSchema(), Lists.transform(roots, Path::toString), entries);
  }

  public static boolean isReadByHive(Dataset<Row> rows) {
    return leafOf(rows).filter(HiveTableRelation.class::isInstance).isPresent();
  }

  /** The columns by whose plain values a table is partitioned. */
  public static List<String> partitionColumns(Dataset<Row> rows) {
    LogicalPlan leaf = leafOf(rows).orElse(null);
    if (leaf instanceof HiveTableRelation hive) {
      return CollectionConverters.asJava(hive.tableMeta().partitionColumnNames());
    } else if (leaf instanceof DataSourceV2Relation relation) {
      return Stream.of(relation.table().partitioning())
          .filter(transform -> transform.name().equals("identity"))
          .map(transform -> transform.references()[0].fieldNames())
          .filter(path -> path.length == 1)
          .map(path -> path[0])
          .toList();
    }
    return Optional.ofNullable(leaf)
        .flatMap(Relations::filesOf)
        .map(files -> List.of(files.partitionSchema().fieldNames()))
        .orElse(List.of());
  }

  /** The columns with CHAR and VARCHAR as they were declared. */
  public static StructType declaredSchema(Dataset<Row> rows) {
    return CharVarcharUtils.getRawSchema(rows.schema());
  }

  /** Whether readers pass over a file or folder of this name. */
  public static boolean isHidden(String name) {
    return name.startsWith(".")
        || name.endsWith("._COPYING_")
        || (name.startsWith("_") && !name.contains("="));
  }

  private static Optional<LogicalPlan> leafOf(Dataset<Row> rows) {
    List<LogicalPlan> leaves =
        CollectionConverters.asJava(rows.queryExecution().analyzed().collectLeaves());
    return leaves.size() == 1 ? Optional.of(leaves.get(0)) : Optional.empty();
  }

  private static Optional<HadoopFsRelation> filesOf(LogicalPlan leaf) {
    return leaf instanceof LogicalRelation logical
            && logical.relation() instanceof HadoopFsRelation files
        ? Optional.of(files)
        : Optional.empty();
  }

  private static <T> scala.collection.immutable.Seq<T> none() {
    return CollectionConverters.asScala(List.<T>of()).toList();
  }
}
