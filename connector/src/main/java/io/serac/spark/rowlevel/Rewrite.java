package io.serac.spark.rowlevel;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Lists;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Partition;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.scan.SplitPlanner;
import io.serac.spark.compat.Jobs;
import io.serac.spark.read.ReadOptions;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.FileCopier;
import io.serac.spark.write.RowSet;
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
  private final FileCopier copier;

  /** {@code absorbed} names the statement's own new files that were copied into the others. */
  record Result(List<ContentFile> written, Set<String> absorbed) {}

  private record Input(PlannedFile file, List<RowSet> removed) implements Serializable {}

  Rewrite(LoadedTable table, CaseInsensitiveStringMap options) {
    this.table = table;
    this.options = options;
    this.copier = FileCopier.of(table, options).cuttingGroups();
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
    FileCopier shipped = copier;
    List<List<ContentFile>> written = Jobs.map(tasks, inputs -> copy(shipped, inputs));
    return new Result(written.stream().flatMap(List::stream).toList(), absorbed);
  }

  private static List<ContentFile> copy(FileCopier copier, List<Input> inputs) {
    return copier.copy(
        Lists.transform(
            inputs,
            input ->
                new FileCopier.Input(
                    input.file(), RowSet.union(input.removed(), copier.source().storage()))));
  }
}
