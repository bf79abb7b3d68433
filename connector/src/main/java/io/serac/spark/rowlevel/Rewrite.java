package io.serac.spark.rowlevel;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Lists;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.SortOrder;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.scan.SplitPlanner;
import io.serac.core.type.ReservedFields;
import io.serac.spark.compat.Jobs;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.ReadOptions;
import io.serac.spark.read.RowFilter;
import io.serac.spark.read.SplitReader;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.FileSink;
import io.serac.spark.write.RowSet;
import io.serac.spark.write.TaskFiles;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The copying of copy-on-write: a job that writes the changed files again without the rows that the
 * statement took out. Unchanged rows never pass through a join or a shuffle, and keep their order.
 */
final class Rewrite {
  private final LoadedTable table;
  private final CaseInsensitiveStringMap options;
  private final FileSink sink;

  /** {@code absorbed} names the statement's own new files that were copied into the others. */
  record Result(List<ContentFile> written, Set<String> absorbed) {}

  private record Input(PlannedFile file, List<RowSet> removed) implements Serializable {}

  Rewrite(LoadedTable table, CaseInsensitiveStringMap options) {
    this.table = table;
    this.options = options;
    this.sink =
        table.metadata().formatVersion() >= 3
            ? FileSink.of(table, options, ReservedFields.ROW_ID, ReservedFields.LAST_UPDATED)
            : FileSink.of(table, options);
    FileSource.checkReadable(sink.columns());
  }

  Result run(
      List<PlannedFile> targets, Map<String, List<RowSet>> removed, List<ContentFile> newFiles) {
    SplitPlanner planner = ReadOptions.splitPlanner(table, options, targets);
    Map<Partition, List<ContentFile>> fresh =
        newFiles.stream().collect(groupingBy(ContentFile::partition));
    Map<Partition, List<Split>> byPartition =
        targets.stream()
            .map(Split::whole)
            .collect(
                groupingBy(
                    split -> split.file().file().partition(),
                    LinkedHashMap::new,
                    Collectors.toList()));
    boolean sorted = table.metadata().sortOrder().isSorted();
    List<List<Input>> tasks = new ArrayList<>();
    Set<String> absorbed = new HashSet<>();
    byPartition.forEach(
        (partition, splits) -> {
          // Joining sorted files would give one that is not.
          List<List<Split>> bins = sorted ? Lists.partition(splits, 1) : planner.pack(splits);
          // So that repeated small updates do not each leave a small file behind.
          List<ContentFile> small = fresh.getOrDefault(partition, List.of());
          boolean absorbs =
              !sorted
                  && bins.size() == 1
                  && small.stream().mapToLong(ContentFile::sizeInBytes).sum()
                      <= planner.targetSize();
          for (List<Split> bin : bins) {
            List<Input> inputs = new ArrayList<>();
            bin.forEach(
                split ->
                    inputs.add(
                        new Input(split.file(), requireNonNull(removed.get(split.file().path())))));
            for (ContentFile file : absorbs ? small : List.<ContentFile>of()) {
              inputs.add(new Input(PlannedFile.of(file).withoutStats(), List.of()));
              absorbed.add(file.path());
            }
            tasks.add(inputs);
          }
        });
    FileSource source = FileSource.of(table, options);
    FileSink into = sink;
    List<List<ContentFile>> written = Jobs.map(tasks, inputs -> copy(source, into, inputs));
    return new Result(written.stream().flatMap(List::stream).toList(), absorbed);
  }

  private static List<ContentFile> copy(FileSource source, FileSink sink, List<Input> inputs) {
    Integer sortOrderId =
        inputs.size() == 1
            ? inputs.get(0).file().file().sortOrderId()
            : Integer.valueOf(SortOrder.UNSORTED.id());
    // Files of an older spec can spread over many of today's partitions.
    TaskFiles files = new TaskFiles(sink, sortOrderId, false);
    try (files) {
      for (Input input : inputs) {
        Positions removed = RowSet.union(input.removed(), source.storage());
        try (SplitReader reader =
            new SplitReader(
                source, Split.whole(input.file()), sink.columns(), RowFilter.NONE, removed)) {
          while (reader.next()) {
            reader.batch().rowIterator().forEachRemaining(files::write);
          }
        }
      }
      return files.finish();
    } catch (RuntimeException e) {
      files.abort();
      throw e;
    }
  }
}
