package io.serac.core.commit;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import io.serac.core.scan.PlannedFile;
import io.serac.core.toy.AppendStatement;
import io.serac.core.toy.Client;
import io.serac.core.toy.IcebergView;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.toy.OtherEngine;
import io.serac.core.toy.OverwriteStatement;
import io.serac.core.toy.RowStatement;
import io.serac.core.toy.RowStatement.Action;
import io.serac.core.toy.RowStatement.Mode;
import io.serac.core.toy.Statement;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Apache Iceberg plans the files, ages, row ids and deletes that we do, through each upgrade. */
class IcebergReadsCommitsTest {
  private final MemoryStorage storage = new MemoryStorage();
  private final Client client = Client.of(storage);

  private record Seen(
      String path,
      Object partition,
      long dataSequence,
      Long fileSequence,
      @Nullable Long firstRowId,
      Set<String> deletes) {}

  @ParameterizedTest
  @ValueSource(strings = {"2", "3", "100"})
  void afterEveryCommit(String mergeCount) throws IOException {
    client.create(1, Map.of(TableProperties.MANIFEST_MERGE_COUNT.key(), mergeCount));
    for (int version = 1; version <= 3; version++) {
      String name = "v" + version;
      Mode mode = version == 1 ? Mode.COPY_ON_WRITE : Mode.MERGE_ON_READ;
      run(AppendStatement.of(name + "a", 1, 2, 3, 4, 5, 11, 12, 21));
      run(
          new RowStatement(
              name + "b", Action.UPSERT, List.of(version, 6), mode, Isolation.SERIALIZABLE));
      run(new RowStatement(name + "c", Action.DELETE, List.of(4), mode, Isolation.SERIALIZABLE));
      run(
          new RowStatement(
              name + "d", Action.MOVE, List.of(11), Mode.COPY_ON_WRITE, Isolation.SERIALIZABLE));
      run(new OverwriteStatement(name + "e", 22, true, Command.OVERWRITE, Isolation.SERIALIZABLE));
      if (version > 1) {
        run(new OtherEngine.EqualityDelete(12));
      }
      run(new OtherEngine.Upgrade());
    }
    assertThat(client.plan(client.load(), Filter.allRows()))
        .as("files of all three formats are live, and all have row ids")
        .anyMatch(file -> file.entry().dataSequenceNumber() == 0)
        .allMatch(file -> file.file().firstRowId() != null);
  }

  private void run(Statement statement) throws IOException {
    TableMetadata table = client.run(statement);
    Table iceberg = IcebergView.of(storage, table);
    assertThat(iceberg.currentSnapshot().operation())
        .isEqualTo(table.currentSnapshot().orElseThrow().operation());
    try (var tasks = iceberg.newScan().planFiles()) {
      assertThat(Iterables.transform(tasks, IcebergReadsCommitsTest::theirs))
          .as("after %s", statement)
          .containsExactlyInAnyOrderElementsOf(
              Lists.transform(client.plan(table, Filter.allRows()), IcebergReadsCommitsTest::ours));
    }
  }

  private static Seen ours(PlannedFile file) {
    return new Seen(
        file.path(),
        file.file().partition().values().get(0),
        file.entry().dataSequenceNumber(),
        file.entry().fileSequenceNumber(),
        file.file().firstRowId(),
        file.deletes().stream().map(delete -> delete.file().path()).collect(toSet()));
  }

  private static Seen theirs(FileScanTask task) {
    return new Seen(
        task.file().location(),
        task.partition().get(0, Integer.class),
        task.file().dataSequenceNumber(),
        task.file().fileSequenceNumber(),
        task.file().firstRowId(),
        task.deletes().stream().map(delete -> delete.location()).collect(toSet()));
  }
}
