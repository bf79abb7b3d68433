package io.serac.spark.write;

import static java.util.stream.Collectors.toSet;

import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.DataPaths;
import io.serac.core.metadata.MetricsModes;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.SortOrder;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.format.FileFormats;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.storage.SparkStorage;
import io.serac.spark.stored.FileSettings;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * How a statement's new data files are made. It is all that a task knows of the table.
 *
 * @param columns the rows' fields: the table's, then any that carry row lineage
 * @param writeId makes the files' names unique
 */
public record FileSink(
    SparkStorage storage,
    DataPaths paths,
    String writeId,
    Type.Struct columns,
    PartitionSpec spec,
    Type.Struct partitionType,
    FileSettings settings,
    MetricsModes metrics,
    long targetSize)
    implements Serializable {
  private static final PartitionSpec NO_SPEC = new PartitionSpec(-1, List.of());

  /** Counts this process's files, since a task may have several writers on one sink. */
  private static final AtomicLong FILES = new AtomicLong();

  public static FileSink of(LoadedTable table, CaseInsensitiveStringMap options, Field... lineage) {
    TableMetadata metadata = table.metadata();
    metadata.spec().checkWritable();
    ContentFile.Format format = WriteOptions.FORMAT.from(table, options);
    Type.Struct columns = table.schema().struct().plus(lineage);
    Schema written = new Schema(0, columns, Set.of());
    Map<String, String> properties = WriteOptions.fileProperties(table, options, format);
    Set<Integer> sorted =
        metadata.sortOrder().keys().stream().map(SortOrder.Key::sourceId).collect(toSet());
    return new FileSink(
        table.storage(),
        DataPaths.of(metadata),
        UUID.randomUUID().toString(),
        columns,
        metadata.spec(),
        metadata.partitionType(metadata.spec(), table.schema()),
        FileFormats.settings(format, written, properties),
        MetricsModes.of(written, properties, sorted),
        WriteOptions.TARGET_FILE_SIZE.from(table, options));
  }

  /** Makes Parquet files that are read once and deleted, and that no commit takes. */
  public static FileSink scratch(LoadedTable table, Type.Struct columns) {
    Schema schema = new Schema(0, columns, Set.of());
    return new FileSink(
        table.storage(),
        DataPaths.of(table.metadata()),
        UUID.randomUUID().toString(),
        columns,
        NO_SPEC,
        Type.Struct.of(),
        FileFormats.settings(ContentFile.Format.PARQUET, schema, Map.of()),
        MetricsModes.of(schema, Map.of(), Set.of()),
        WriteOptions.TARGET_FILE_SIZE.property().from(Map.of()));
  }

  /** Keeps all rows in their order. Only a table without partitions can take its files. */
  public FileSink unpartitioned() {
    return spec.isUnpartitioned()
        ? this
        : new FileSink(
            storage,
            paths,
            writeId,
            columns,
            NO_SPEC,
            Type.Struct.of(),
            settings,
            metrics,
            targetSize);
  }

  /** A path that no other call gives: not in this task, another attempt at it, or the driver. */
  public String pathInTask(String subfolder, String suffix) {
    TaskContext task = TaskContext.get();
    return paths.pathOf(
        subfolder,
        String.format(
            Locale.ROOT,
            "%05d-%s-%s-%05d%s",
            task == null ? 0 : task.partitionId(),
            task == null ? "driver" : task.taskAttemptId(),
            writeId,
            FILES.incrementAndGet(),
            suffix));
  }
}
