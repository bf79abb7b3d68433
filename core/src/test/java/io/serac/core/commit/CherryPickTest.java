package io.serac.core.commit;

import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.serac.core.audit.StagedChange;
import io.serac.core.define.Alteration;
import io.serac.core.define.CheckConstraint;
import io.serac.core.define.TableChanges;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.toy.AppendStatement;
import io.serac.core.toy.Client;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.toy.OtherEngine;
import io.serac.core.toy.OverwriteStatement;
import io.serac.core.toy.RowStatement;
import io.serac.core.toy.Statement;
import io.serac.core.toy.ToyRow;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CherryPickTest {
  private final Client client = Client.of(new MemoryStorage());
  private long first;

  @BeforeEach
  void createTable() {
    client.create(3, Map.of());
    first = head(client.run(AppendStatement.of("a", 1, 11)));
  }

  @Test
  void aChildOfMainIsFastForwarded() {
    long staged = stage(delete(1), Map.of());
    assertThat(keys()).containsExactlyInAnyOrder(1, 11);

    assertThat(head(pick(staged))).isEqualTo(staged);
    assertThat(keys()).containsExactly(11);
    assertFails(ErrorCode.ALREADY_PUBLISHED, () -> pick(staged));
  }

  @Test
  void aDeleteCannotFollowAnotherCommit() {
    long staged = stage(delete(1), Map.of());
    client.run(AppendStatement.of("b", 2));

    assertFails(ErrorCode.COMMIT_CONFLICT, () -> pick(staged));
  }

  @Test
  void pickedRowsAreNewerThanTheDeletesBeforeThem() {
    long staged = stage(AppendStatement.of("b", 2), Map.of());
    client.run(new OtherEngine.EqualityDelete(2));

    pick(staged);

    assertThat(keys()).containsExactlyInAnyOrder(1, 11, 2);
  }

  @Test
  void ofTwoRacingPublishersOneFails() {
    long staged = stage(AppendStatement.of("b", 2), Map.of());
    client.run(AppendStatement.of("c", 3));
    Supplier<TableMetadata> rival = Suppliers.memoize(() -> pick(staged));
    Operation overtaken =
        (base, staging) -> {
          Proposal proposal = new CherryPick(staged).plan(base, staging);
          assertThat(rival.get().file()).isNotEqualTo(base.file());
          return proposal;
        };

    assertFails(ErrorCode.ALREADY_PUBLISHED, () -> client.commit(client.load(), overtaken));
    assertThat(keys()).containsExactlyInAnyOrder(1, 11, 2, 3);
  }

  @Test
  void aJobThatWasStagedTwiceIsPublishedOnce() {
    long attempt = stage(AppendStatement.of("b", 2), Map.of(CherryPick.WAP_ID, "job"));
    pick(stage(AppendStatement.of("c", 2), Map.of(CherryPick.WAP_ID, "job")));

    assertFails(ErrorCode.ALREADY_PUBLISHED, () -> pick(attempt));
  }

  @Test
  void aPathThatWasRemovedIsNotAddedAgain() {
    long staged = stage(AppendStatement.of("b", 22), Map.of());
    long fork = head(client.run(AppendStatement.of("c", 3)));
    pick(staged);
    client.run(new OtherEngine.Compaction(22));
    client.update(new Update.SetRef(Ref.MAIN, Ref.branch(fork)));

    assertFails(ErrorCode.COMMIT_CONFLICT, () -> pick(staged)).hasMessageContaining("has removed");
  }

  @Test
  void expiredHistoryMayHideAnEarlierPublication() {
    long staged = stage(AppendStatement.of("b", 22), Map.of());
    long fork = head(client.run(AppendStatement.of("c", 3)));
    long published = head(pick(staged));
    long compacted = head(client.run(new OtherEngine.Compaction(22)));
    client.run(AppendStatement.of("d", 4));
    client.update(new Update.RemoveSnapshots(Set.of(first, fork, published, compacted)));

    assertFails(ErrorCode.COMMIT_CONFLICT, () -> pick(staged)).hasMessageContaining("expired");
  }

  @Test
  void aDynamicOverwriteFollowsOnlyCommitsToOtherPartitions() {
    long low = stageOverwrite(5);
    long high = stageOverwrite(15);
    long empty = stageOverwrite(25);
    client.run(delete(11));
    client.run(AppendStatement.of("b", 22));

    pick(low);

    assertThat(keys()).containsExactlyInAnyOrder(5, 22);
    assertFails(ErrorCode.COMMIT_CONFLICT, () -> pick(high));
    assertFails(ErrorCode.COMMIT_CONFLICT, () -> pick(empty));
  }

  @Test
  void rowsAreNotPublishedPastAConstraintThatCameLater() {
    long staged = stage(AppendStatement.of("b", -2), Map.of());
    TableMetadata table = client.load();
    client.commit(
        table,
        Alteration.of(TableChanges.addConstraint(new CheckConstraint("c", "key > 0"), table)));

    assertFails(ErrorCode.COMMIT_CONFLICT, () -> pick(staged)).hasMessageContaining("constraint c");
  }

  private long stageOverwrite(int key) {
    return stage(
        new OverwriteStatement("o", key, true, Command.BLIND_OVERWRITE, Isolation.SNAPSHOT),
        Map.of(CherryPick.REPLACES_PARTITIONS, "true"));
  }

  private long stage(Statement statement, Map<String, String> summary) {
    TableMetadata seen = client.load();
    FileChange change = ((FileChange) statement.prepare(client, seen)).summarizedBy(summary);
    return Iterables.getLast(
        client.commit(seen, new StagedChange(change, null)).snapshots().keySet());
  }

  private TableMetadata pick(long id) {
    return client.commit(client.load(), new CherryPick(id));
  }

  private static Statement delete(int key) {
    return new RowStatement(
        "d",
        RowStatement.Action.DELETE,
        List.of(key),
        RowStatement.Mode.MERGE_ON_READ,
        Isolation.SNAPSHOT);
  }

  private static long head(TableMetadata table) {
    return table.snapshotOf(Ref.MAIN).id();
  }

  private List<Integer> keys() {
    return Lists.transform(client.rows(), ToyRow::key);
  }
}
