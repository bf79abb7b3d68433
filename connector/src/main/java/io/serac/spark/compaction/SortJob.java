package io.serac.spark.compaction;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Verify;
import com.google.common.collect.Iterators;
import com.google.common.primitives.Ints;
import io.serac.core.compaction.FileChooser;
import io.serac.core.compaction.RowOrder;
import io.serac.core.compaction.SortKeys;
import io.serac.core.compaction.SortTerm;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.compat.Jobs;
import io.serac.spark.convert.FieldReader;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.read.ReadOptions;
import io.serac.spark.read.SplitRows;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.FileCopier;
import io.serac.spark.write.TaskFiles;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Sorts the rows of some files into new ones. One job samples the sort columns alone; a second
 * shuffles each row to the task of its key's range.
 */
public record SortJob(FileCopier copier, RowOrder order, int sortOrderId) implements Serializable {
  private static final int MIN_SAMPLE = 20_000;
  private static final int SAMPLE_PER_FILE = 500;
  private static final int MAX_SAMPLE = 500_000;

  /** Only this much of a sampled value reaches the driver. A cut value still divides the rows. */
  private static final int MAX_SAMPLED_BYTES = 128;

  private static final String KEY = "key";
  private static final String RANGE = "range";

  /** A task's share of the sample, and how many live rows it saw. */
  private record Sample(List<byte[][]> rows, long seen) implements Serializable {}

  /**
   * Writes rows that are in no order into the table's partitions, each in the table's sort order.
   */
  public static List<ContentFile> intoLayout(
      LoadedTable table, FileCopier copier, List<PlannedFile> files) {
    TableMetadata metadata = table.metadata();
    RowOrder order = RowOrder.of(metadata);
    return new SortJob(
            copier, order.within(metadata.spec(), table.schema()), metadata.defaultSortOrderId())
        .run(
            ReadOptions.splitPlanner(table, CaseInsensitiveStringMap.empty(), files).plan(files),
            files.stream().mapToLong(file -> file.file().recordCount()).sum(),
            Ints.saturatedCast(1 + FileChooser.bytes(files) / copier.sink().targetSize()));
  }

  List<ContentFile> run(List<List<Split>> tasks, long rows, int files) {
    double share =
        (double) Math.min(MAX_SAMPLE, Math.max(MIN_SAMPLE, (long) SAMPLE_PER_FILE * files)) / rows;
    List<Sample> samples = Jobs.map(tasks, splits -> sample(splits, share));
    SortKeys keys =
        new SortKeys(
            order, samples.stream().flatMap(sample -> sample.rows().stream()).toList(), files);

    // Columns go by position, so that no name of the table's can clash with the two in front.
    StructType schema =
        new StructType()
            .add(KEY, DataTypes.BinaryType, false)
            .add(RANGE, DataTypes.IntegerType, false)
            .add("row", SparkTypes.toSpark(copier.sink().columns()), false);
    Dataset<Row> sorted =
        Jobs.rows(tasks, schema, splits -> keyed(splits, keys))
            .repartitionById(keys.ranges(), functions.col(RANGE))
            .sortWithinPartitions(KEY);
    List<ContentFile> written =
        Jobs.mapPartitions(sorted, this::write).stream().flatMap(List::stream).toList();

    long expected = samples.stream().mapToLong(Sample::seen).sum();
    long found = written.stream().mapToLong(ContentFile::recordCount).sum();
    Verify.verify(
        found == expected, "%s rows were to be sorted, but %s were written", expected, found);
    return written;
  }

  private Sample sample(List<Split> splits, double share) {
    Set<Integer> ids = order.terms().stream().map(SortTerm::sourceId).collect(toSet());
    Type.Struct columns = new Schema(0, copier.sink().columns(), Set.of()).select(ids);
    Function<InternalRow, byte[][]> encode = encoder(columns);
    RandomGenerator random = new SplittableRandom(TaskContext.getPartitionId());
    List<byte[][]> picked = new ArrayList<>();
    long seen = 0;
    for (Iterator<InternalRow> rows = new SplitRows(copier.source(), splits, columns);
        rows.hasNext();
        seen++) {
      InternalRow row = rows.next();
      if (random.nextDouble() < share) {
        picked.add(
            Stream.of(encode.apply(row))
                .map(value -> Arrays.copyOf(value, Math.min(value.length, MAX_SAMPLED_BYTES)))
                .toArray(byte[][]::new));
      }
    }
    return new Sample(picked, seen);
  }

  private Iterator<InternalRow> keyed(List<Split> splits, SortKeys keys) {
    Function<InternalRow, byte[][]> encode = encoder(copier.sink().columns());
    return Iterators.transform(
        new SplitRows(copier.source(), splits, copier.sink().columns()),
        row -> {
          byte[] key = keys.keyOf(encode.apply(row));
          return new GenericInternalRow(new Object[] {key, keys.rangeOf(key), row});
        });
  }

  private Function<InternalRow, byte[][]> encoder(Type.Struct columns) {
    List<SortTerm> terms = order.terms();
    List<FieldReader> readers =
        terms.stream().map(term -> new FieldReader(columns, term.sourceId())).toList();
    return row -> {
      byte[][] encoded = new byte[terms.size()][];
      Arrays.setAll(encoded, i -> terms.get(i).encode(readers.get(i).read(row)));
      return encoded;
    };
  }

  private List<ContentFile> write(Iterator<InternalRow> rows) {
    int width = copier.sink().columns().fields().size();
    return new TaskFiles(copier.sink(), sortOrderId, true)
        .writeAll(files -> rows.forEachRemaining(row -> files.write(row.getStruct(2, width))));
  }
}
