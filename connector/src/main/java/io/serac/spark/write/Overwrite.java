package io.serac.spark.write;

import static java.util.stream.Collectors.toSet;

import io.serac.core.commit.CherryPick;
import io.serac.core.commit.Command;
import io.serac.core.commit.Isolation;
import io.serac.core.commit.ReadSet;
import io.serac.core.commit.Removal;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Partition;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.WriteOptions.OverwriteIsolation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the rows that pass a filter or, with none, the partitions that the write has rows for.
 */
public final class Overwrite implements Effect {
  private final LoadedTable table;
  private final Optional<Filter> scope;
  private final Command command;
  private final Isolation isolation;
  private final @Nullable Long since;

  public Overwrite(LoadedTable table, CaseInsensitiveStringMap options, Optional<Filter> scope) {
    this.table = table;
    this.scope = scope;
    OverwriteIsolation level = WriteOptions.ISOLATION.from(options);
    command = level == OverwriteIsolation.NONE ? Command.BLIND_OVERWRITE : Command.OVERWRITE;
    isolation = level == OverwriteIsolation.SNAPSHOT ? Isolation.SNAPSHOT : Isolation.SERIALIZABLE;
    since = WriteOptions.VALIDATE_FROM.find(options).orElse(table.snapshotId());
  }

  public boolean isWhole() {
    return scope.map(Filter.allRows()::equals).orElse(table.metadata().spec().isUnpartitioned());
  }

  @Override
  public void commit(PendingCommit commit, List<ContentFile> files) {
    if (scope.isPresent()) {
      replace(commit, files, scope.get(), Map.of());
      return;
    }
    if (files.isEmpty()) {
      return;
    }
    Map<String, String> details = Map.of(CherryPick.REPLACES_PARTITIONS, "true");
    if (table.metadata().spec().isUnpartitioned()) {
      replace(commit, files, Filter.allRows(), details);
      return;
    }
    Set<Partition> partitions = files.stream().map(ContentFile::partition).collect(toSet());
    ReadSet read =
        new ReadSet(
            since, Filter.allRows(), (file, among) -> partitions.contains(file.partition()));
    commit.commit(command, isolation, read, files, new Removal.Partitions(partitions), details);
  }

  private void replace(
      PendingCommit commit, List<ContentFile> files, Filter filter, Map<String, String> details) {
    commit.commit(
        command,
        isolation,
        ReadSet.of(since, filter),
        files,
        new Removal.Matching(filter),
        details);
  }
}
