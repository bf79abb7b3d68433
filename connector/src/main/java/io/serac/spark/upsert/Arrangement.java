package io.serac.spark.upsert;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.type.Type;
import io.serac.spark.compaction.SortJob;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.RowFilter;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.FileCopier;
import io.serac.spark.write.Partitioner;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Puts rows that were written in their batch's order into the table's partitions and sort order.
 * Spark cannot be asked to do that first: its shuffle would forget which of two rows came later.
 */
record Arrangement(LoadedTable table, CaseInsensitiveStringMap options, boolean onDriver) {
  private static final int MAX_PARTITIONS_ON_DRIVER = 100;

  /** Gives the same files if they need no change. It deletes none. */
  List<ContentFile> of(List<ContentFile> files) {
    boolean sorted = table.metadata().sortOrder().isSorted();
    if (files.isEmpty() || (!sorted && table.metadata().spec().isUnpartitioned())) {
      return files;
    }
    FileCopier copier = FileCopier.of(table, options);
    List<PlannedFile> inputs =
        files.stream().map(file -> PlannedFile.of(file).withoutStats()).toList();
    return onDriver && !sorted && hasFewPartitions(copier.source(), inputs)
        ? copier.copy(Lists.transform(inputs, file -> new FileCopier.Input(file, new Positions())))
        : SortJob.intoLayout(table, copier, inputs);
  }

  private boolean hasFewPartitions(FileSource source, List<PlannedFile> files) {
    PartitionSpec spec = table.metadata().spec();
    Type.Struct columns =
        table
            .schema()
            .select(
                spec.fields().stream()
                    .filter(field -> !field.isDropped())
                    .map(PartitionField::sourceId)
                    .collect(toSet()));
    Partitioner partitioner = new Partitioner(spec, columns);
    Set<Partition> seen = new HashSet<>();
    return files.stream()
        .allMatch(
            file ->
                source.visit(
                    Split.whole(file),
                    columns,
                    RowFilter.NONE,
                    row ->
                        !seen.add(partitioner.partitionOf(row))
                            || seen.size() <= MAX_PARTITIONS_ON_DRIVER));
  }
}
