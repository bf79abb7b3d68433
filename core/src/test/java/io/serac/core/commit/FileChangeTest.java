package io.serac.core.commit;

import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.serac.core.codec.ManifestLists;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.option.TableProperties;
import io.serac.core.toy.AppendStatement;
import io.serac.core.toy.Client;
import io.serac.core.toy.FileDeleteStatement;
import io.serac.core.toy.Listings;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.toy.MemoryStorage.Kind;
import io.serac.core.toy.OtherEngine;
import io.serac.core.toy.OverwriteStatement;
import io.serac.core.toy.RowStatement;
import io.serac.core.toy.RowStatement.Action;
import io.serac.core.toy.RowStatement.Mode;
import io.serac.core.toy.Statement;
import io.serac.core.toy.ToyRow;
import io.serac.core.transform.Transform;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileChangeTest {
  private final MemoryStorage storage = new MemoryStorage();
  private final Client client = Client.of(storage);

  @Test
  void theSummaryCountsWhatChanged() {
    client.create(3, Map.of(TableProperties.SUMMARY_PARTITION_LIMIT.key(), "1"));
    assertThat(summaryOf(AppendStatement.of("a", 1, 2, 3, 11)))
        .contains(
            entry("operation", "append"),
            entry("added-data-files", "2"),
            entry("added-records", "4"),
            entry("changed-partition-count", "2"))
        .doesNotContainKey("partition-summaries-included");
    summaryOf(delete(1));
    assertThat(summaryOf(delete(2)))
        .contains(
            entry("operation", "delete"),
            entry("added-dvs", "1"),
            entry("removed-dvs", "1"),
            entry("added-position-deletes", "2"),
            entry("removed-position-deletes", "1"),
            entry("total-position-deletes", "2"))
        .containsKey("partitions.key_trunc=0");
    assertThat(
            summaryOf(
                new OverwriteStatement("o", 5, true, Command.BLIND_OVERWRITE, Isolation.SNAPSHOT)))
        .contains(
            entry("operation", "overwrite"),
            entry("deleted-records", "3"),
            entry("total-records", "2"),
            entry("total-delete-files", "0"));
  }

  @Test
  void manifestsMergeOnceEnoughHaveGathered() {
    client.create(2, Map.of(TableProperties.MANIFEST_MERGE_COUNT.key(), "3"));
    Stream<Integer> counts =
        IntStream.range(0, 5)
            .mapToObj(
                key -> client.run(AppendStatement.of("a", key)).currentSnapshot().orElseThrow())
            .map(head -> ManifestLists.read(storage, head).size());
    assertThat(counts).containsExactly(1, 2, 1, 2, 1);
    assertThat(client.rows()).hasSize(5);
  }

  @Test
  void anAppendReadsNoManifestAndARowChangeOnlyItsOwn() {
    client.create(2, Map.of());
    IntStream.range(0, 5).forEach(i -> client.run(AppendStatement.of("a", 10 * i, 10 * i + 1)));
    assertThat(storage.readsDuring(() -> client.run(AppendStatement.of("b", 90))))
        .doesNotContainKey(Kind.MANIFEST);
    TableMetadata seen = client.load();
    Operation delete = delete(20).prepare(client, seen);
    assertThat(storage.readsDuring(() -> client.commit(seen, delete)))
        .contains(entry(Kind.MANIFEST, 1L), entry(Kind.MANIFEST_LIST, 1L));
  }

  @Test
  void anEqualityDeleteGoesOnceNoFileIsOlder() {
    client.create(2, Map.of());
    client.run(AppendStatement.of("a", 1, 2));
    client.run(new OtherEngine.EqualityDelete(1));
    client.run(AppendStatement.of("b", 11));
    assertThat(summaryOf(new FileDeleteStatement(10, Isolation.SNAPSHOT)))
        .contains(entry("removed-equality-deletes", "1"), entry("total-delete-files", "0"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "100"})
  void aRetryKeepsTheRowIdsThatTheWinnerGaveOut(String mergeCount) {
    client.create(2, Map.of());
    client.run(AppendStatement.of("a", 1, 11));
    client.run(new OtherEngine.Upgrade());
    Update merging =
        new Update.SetProperties(Map.of(TableProperties.MANIFEST_MERGE_COUNT.key(), mergeCount));
    TableMetadata seen = client.update(merging);
    Statement rewriter =
        mergeCount.equals("2")
            ? AppendStatement.of("b", 2)
            : new FileDeleteStatement(10, Isolation.SNAPSHOT);
    Operation ours = rewriter.prepare(client, seen);
    List<Long> ids = new ArrayList<>();
    client.commit(
        seen,
        (base, staging) -> {
          Proposal proposal = ours.plan(base, staging);
          if (ids.isEmpty()) {
            client.update(
                new Update.RemoveProperties(Set.of(TableProperties.MANIFEST_MERGE_COUNT.key())));
            client.run(new AppendStatement(List.of()));
            ids.add(rowIdOf(11));
            client.update(merging);
          }
          return proposal;
        });
    assertThat(ids).containsExactly(rowIdOf(11));
  }

  @Test
  void anOverwriteThatWouldSplitAFileIsRefused() {
    client.create(2, Map.of());
    client.run(AppendStatement.of("a", 1, 7));
    assertFails(
            ErrorCode.INVALID_ARGUMENT,
            () -> client.run(new FileDeleteStatement(5, Isolation.SNAPSHOT)))
        .hasMessageContaining("only some rows");
  }

  @Test
  void aWriteUnderAnUnknownTransformIsRefused() {
    client.create(2, Map.of());
    PartitionField zorder =
        new PartitionField(1001, "z", ToyRow.KEY.id(), Transform.parse("zorder"));
    TableMetadata seen =
        client.update(
            new Update.AddSpec(new PartitionSpec(1, List.of(zorder))),
            new Update.SetDefaultSpec(1));
    Operation append =
        client.append(seen, List.of(Listings.data("f", Partition.of(1, 7), 1, Map.of())));
    assertFails(ErrorCode.UNKNOWN_TRANSFORM, () -> client.commit(seen, append))
        .hasMessageContaining("zorder");
  }

  @Test
  void aWriteToABranchLeavesMainAndATagCannotBeWritten() {
    client.create(2, Map.of());
    long first = client.run(AppendStatement.of("a", 1)).currentSnapshot().orElseThrow().id();
    Ref branch = new Ref(first, true, 7, null, null);
    client.update(
        new Update.SetRef("branch", branch),
        new Update.SetRef("tag", new Ref(first, false, null, null, null)));
    TableMetadata table = appendTo("branch");
    Snapshot head = table.head("branch").orElseThrow();
    assertThat(head.parentId()).isEqualTo(first);
    assertThat(table.refs())
        .contains(entry(Ref.MAIN, Ref.branch(first)), entry("branch", branch.movedTo(head.id())));
    assertFails(ErrorCode.REF_NOT_FOUND, () -> appendTo("tag"));
    assertFails(ErrorCode.REF_NOT_FOUND, () -> appendTo("missing"));
  }

  private TableMetadata appendTo(String ref) {
    TableMetadata seen = client.load();
    return client.commit(seen, AppendStatement.of(ref, 2).prepare(client, seen).onBranch(ref));
  }

  private Long rowIdOf(int key) {
    return client.scan(client.load(), ToyRow.keyIn(List.of(key))).get(0).rowId();
  }

  private Map<String, String> summaryOf(Statement statement) {
    return client.run(statement).currentSnapshot().orElseThrow().summary();
  }

  private static Statement delete(int key) {
    return new RowStatement(
        "d", Action.DELETE, List.of(key), Mode.MERGE_ON_READ, Isolation.SNAPSHOT);
  }
}
