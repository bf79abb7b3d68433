package io.serac.spark.write;

import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Partition;
import io.serac.spark.stored.FileWriter;
import io.serac.spark.stored.WrittenFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes one task's rows to files: apart by partition, and each up to the target size. */
public final class TaskFiles implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TaskFiles.class);

  /** Past this many open files, the least recently used one ends, to spare the store's handles. */
  private static final int MAX_OPEN_FILES = 512;

  /** A Parquet file takes no handle until it has a whole row group. */
  private static final int MAX_OPEN_PARQUET_FILES = 16_384;

  /** Spark leaves two fifths of the heap to what it does not track. The tasks share a quarter. */
  private static final int HEAP_SHARE = 4;

  private final FileSink sink;
  private final @Nullable Integer sortOrderId;
  private final int maxOpen;
  private final long maxMemory;
  private final Partitioner partitioner;
  private final Map<Partition, OpenFile> open = new LinkedHashMap<>(16, 0.75f, true);
  private final List<String> created = new ArrayList<>();
  private final List<ContentFile> finished = new ArrayList<>();
  private @Nullable OpenFile current;
  private long memory;

  private static final class OpenFile {
    final String path;
    final Partition partition;
    final FileWriter writer;

    /** What the writer held after its last row. */
    long memory;

    OpenFile(String path, Partition partition, FileWriter writer) {
      this.path = path;
      this.partition = partition;
      this.writer = writer;
    }
  }

  /**
   * Starts with no file open.
   *
   * @param sortOrderId the order that the rows of each partition come in, if any
   * @param clustered whether the rows of a partition come one after another
   */
  public TaskFiles(FileSink sink, @Nullable Integer sortOrderId, boolean clustered) {
    this(
        sink,
        sortOrderId,
        clustered,
        Runtime.getRuntime().maxMemory() / HEAP_SHARE / concurrentTasks());
  }

  /** While several open files hold more than {@code maxMemory} bytes, the largest ends. */
  TaskFiles(FileSink sink, @Nullable Integer sortOrderId, boolean clustered, long maxMemory) {
    boolean isParquet = sink.settings().format() == ContentFile.Format.PARQUET;
    this.sink = sink;
    this.sortOrderId = sortOrderId;
    this.maxOpen = clustered ? 1 : isParquet ? MAX_OPEN_PARQUET_FILES : MAX_OPEN_FILES;
    this.maxMemory = maxMemory;
    this.partitioner = new Partitioner(sink.spec(), sink.columns());
  }

  private static int concurrentTasks() {
    int processors = Runtime.getRuntime().availableProcessors();
    SparkEnv spark = SparkEnv.get();
    return spark == null ? processors : spark.conf().getInt("spark.executor.cores", processors);
  }

  public void write(InternalRow row) {
    OpenFile file = enter(partitioner.partitionOf(row));
    file.writer.write(row);
    finishIfFull(file);
  }

  /**
   * Has {@code rows} write several that are known to be of one partition. They go into one file.
   */
  void write(Partition partition, Consumer<FileWriter> rows) {
    OpenFile file = enter(partition);
    rows.accept(file.writer);
    finishIfFull(file);
  }

  private OpenFile enter(Partition partition) {
    if (current == null || !current.partition.equals(partition)) {
      current = fileFor(partition);
    }
    return current;
  }

  private void finishIfFull(OpenFile file) {
    long held = file.writer.memory();
    memory += held - file.memory;
    file.memory = held;
    if (file.writer.estimatedLength() >= sink.targetSize()) {
      finish(file);
    }
    // One file alone is bounded by the size of its row groups.
    while (memory > maxMemory && open.size() > 1) {
      finish(Collections.max(open.values(), Comparator.comparingLong(other -> other.memory)));
    }
  }

  private OpenFile fileFor(Partition partition) {
    OpenFile file = open.get(partition);
    if (file == null) {
      if (open.size() == maxOpen) {
        finish(open.values().iterator().next());
      }
      String subfolder =
          sink.spec().isUnpartitioned()
              ? ""
              : Locations.partitionPath(sink.spec(), sink.partitionType(), partition) + "/";
      String path = sink.pathInTask(subfolder, sink.settings().format().extension());
      created.add(path);
      file =
          new OpenFile(
              path, partition, sink.settings().newWriter(sink.storage(), path, sink.columns()));
      open.put(partition, file);
    }
    return file;
  }

  private void finish(OpenFile file) {
    open.remove(file.partition);
    memory -= file.memory;
    current = null;
    try (FileWriter writer = file.writer) {
      WrittenFile written = writer.finish();
      finished.add(
          ContentFile.written(
              ContentFile.Content.DATA,
              file.path,
              sink.settings().format(),
              file.partition,
              written.rowCount(),
              written.length(),
              sink.metrics().apply(written.stats()),
              written.splitOffsets(),
              sortOrderId,
              ContentFile.Deletes.NONE));
    }
  }

  /** Has {@code rows} write all there is. If that fails, no file is left. */
  public List<ContentFile> writeAll(Consumer<TaskFiles> rows) {
    try {
      rows.accept(this);
      return finish();
    } catch (Exception e) { // Spark throws its checked exceptions undeclared
      abort();
      throw e;
    } finally {
      close();
    }
  }

  /** Ends every file, and describes all that were written. */
  public List<ContentFile> finish() {
    List.copyOf(open.values()).forEach(this::finish);
    return finished;
  }

  /** Deletes every file. */
  public void abort() {
    close();
    sink.storage().discard(created);
  }

  /** Gives up the unfinished files. On a full disk that fails too, and must not hide the cause. */
  @Override
  public void close() {
    for (OpenFile file : open.values()) {
      try {
        file.writer.close();
      } catch (RuntimeException e) {
        LOG.warn("Could not close the unfinished file {}", file.path, e);
      }
    }
    open.clear();
  }
}
