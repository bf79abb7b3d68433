package io.serac.core.commit;

import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.serac.core.define.Alteration;
import io.serac.core.define.CheckConstraint;
import io.serac.core.define.SchemaChanges;
import io.serac.core.define.TableChanges;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.option.UpsertProperties;
import io.serac.core.toy.AppendStatement;
import io.serac.core.toy.Client;
import io.serac.core.toy.FileDeleteStatement;
import io.serac.core.toy.Listings;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.toy.OtherEngine;
import io.serac.core.toy.OverwriteStatement;
import io.serac.core.toy.RowStatement;
import io.serac.core.toy.RowStatement.Action;
import io.serac.core.toy.RowStatement.Mode;
import io.serac.core.toy.Statement;
import io.serac.core.toy.ToyRow;
import io.serac.core.type.Schema;
import io.serac.core.type.Type.Simple;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ConflictRuleTest {
  private final MemoryStorage storage = new MemoryStorage();
  private final Client client = Client.of(storage);
  private TableMetadata seen;

  @BeforeEach
  void createTable() {
    client.create(2, Map.of());
    seen = client.run(AppendStatement.of("first", 1, 2, 3, 11));
  }

  static Stream<Arguments> clashes() {
    Statement insertMissing =
        rows(Action.INSERT_MISSING, Mode.MERGE_ON_READ, Isolation.SERIALIZABLE, 1, 7);
    Statement overwrite =
        new OverwriteStatement("o", 5, true, Command.OVERWRITE, Isolation.SNAPSHOT);
    return Stream.of(
        arguments(
            marking(Action.UPDATE, 1),
            copying(Action.UPDATE, 2),
            "overwrite",
            "whose rows this statement changes"),
        arguments(
            marking(Action.UPDATE, 1),
            new OtherEngine.Compaction(1),
            "replace",
            "whose rows this statement changes"),
        arguments(
            marking(Action.UPDATE, 1),
            marking(Action.DELETE, 1),
            "delete",
            "that this statement also changes"),
        arguments(
            copying(Action.UPDATE, 1),
            marking(Action.UPDATE, 2),
            "overwrite",
            "that this statement also changes"),
        arguments(
            marking(Action.UPDATE, 1),
            new OtherEngine.EqualityDelete(1),
            "delete",
            "that this statement also changes"),
        arguments(insertMissing, marking(Action.INSERT_MISSING, 7), "append", "would have read"),
        arguments(
            insertMissing,
            new FileDeleteStatement(10, Isolation.SNAPSHOT),
            "delete",
            "with rows that this statement read"),
        arguments(insertMissing, marking(Action.DELETE, 1), "delete", "deleted rows of"),
        arguments(overwrite, marking(Action.DELETE, 1), "delete", "deleted rows of"),
        arguments(
            new FileDeleteStatement(5, Isolation.SERIALIZABLE),
            AppendStatement.of("b", 4, 6),
            "append",
            "may remove some rows"));
  }

  @ParameterizedTest
  @MethodSource("clashes")
  void aConflictNamesTheOtherCommitAndWhatToDo(
      Statement ours, Statement theirs, String operation, String clash) {
    Operation prepared = ours.prepare(client, seen);
    Snapshot other = client.run(theirs).currentSnapshot().orElseThrow();
    client.run(AppendStatement.of("bystander", 50));
    Set<String> before = storage.paths();
    assertConflict(prepared, "Snapshot " + other.id() + " (" + operation + ", at 2023-", clash);
    assertThat(storage.paths()).isEqualTo(before);
  }

  @Test
  void snapshotIsolationIsOfferedOnlyWhereItWouldHelp() {
    Operation update =
        rows(Action.UPDATE, Mode.MERGE_ON_READ, Isolation.SERIALIZABLE, 1).prepare(client, seen);
    client.run(AppendStatement.of("b", 1));
    assertConflict(update, "would have read", "use snapshot isolation");
    client.run(marking(Action.DELETE, 1));
    assertConflict(update, "also changes").hasMessageNotContaining("isolation");
  }

  @Test
  void snapshotIsolationIgnoresNewRows() {
    Operation delete = marking(Action.DELETE, 1).prepare(client, seen);
    client.run(AppendStatement.of("b", 1));
    client.commit(seen, delete);
    assertThat(client.rows()).extracting(ToyRow::tag).contains("b.1").doesNotContain("first.1");
  }

  @Test
  void rowsDecideWhereStatisticsCannot() {
    Operation upsert =
        rows(Action.UPSERT, Mode.MERGE_ON_READ, Isolation.SERIALIZABLE, 5).prepare(client, seen);
    client.run(AppendStatement.of("around", 4, 6));
    client.run(new OtherEngine.Compaction(4));
    client.commit(seen, upsert);
    assertThat(client.rows())
        .extracting(ToyRow::key)
        .containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6, 11);
  }

  @Test
  void aCompactionDoesNotHideADeleteOfRowsThatWereRead() {
    Operation merge =
        rows(Action.INSERT_MISSING, Mode.MERGE_ON_READ, Isolation.SERIALIZABLE, 1, 7)
            .prepare(client, seen);
    Snapshot delete = client.run(marking(Action.DELETE, 1)).currentSnapshot().orElseThrow();
    client.run(new OtherEngine.Compaction(2));
    assertConflict(merge, "Snapshot " + delete.id(), "deleted rows of");
  }

  @Test
  void newRowsMustFitTheSchemaAsItNowIs() {
    Operation append = AppendStatement.of("a", 5).prepare(client, seen);
    client.run(new OtherEngine.ToggleNotNull());
    assertConflict(append, "changed column value");
  }

  @Test
  void anAppendOutlivesADroppedColumnAndAWidenedPartitionColumn() {
    Operation append = AppendStatement.of("a", 25).prepare(client, seen);
    client.commit(
        seen,
        Alteration.of(
            SchemaChanges.promote(ToyRow.KEY.id(), Simple.LONG),
            SchemaChanges.drop(ToyRow.VALUE.id())));
    TableMetadata table = client.commit(seen, append);
    Filter filter =
        new Filter.Predicate(table.schema().field(ToyRow.KEY.id()), Condition.equalTo(25L));
    assertThat(client.plan(table, filter))
        .extracting(file -> file.file().partition())
        .containsExactly(Partition.of(0, 20L));
  }

  @Test
  void newRowsMustHaveBeenCheckedAgainstEveryConstraint() {
    Operation append = AppendStatement.of("a", 99).prepare(client, seen);
    client.commit(
        seen,
        Alteration.of(TableChanges.addConstraint(new CheckConstraint("small", "key < 50"), seen)));
    assertConflict(append, "constraint small");
  }

  @Test
  void newRowsMustHaveBeenCheckedAgainstTheUniqueKey() {
    Operation append = AppendStatement.of("a", 1).prepare(client, seen);
    client.update(
        new Update.AddSchema(new Schema(1, seen.schema().struct(), Set.of(ToyRow.KEY.id()))),
        new Update.SetCurrentSchema(1),
        new Update.SetProperties(Map.of(UpsertProperties.ENABLED.key(), "true")));

    assertConflict(append, "unique key");
  }

  @Test
  void anOverwriteDoesNotReadPartitionsThatItsOwnTypesCannotHold() {
    Operation overwrite =
        new OverwriteStatement("o", 5, false, Command.BLIND_OVERWRITE, Isolation.SNAPSHOT)
            .prepare(client, seen);
    TableMetadata wide =
        client.commit(seen, Alteration.of(SchemaChanges.promote(ToyRow.KEY.id(), Simple.LONG)));
    client.commit(
        wide,
        client.append(
            wide, List.of(Listings.data("far", Partition.of(0, 10_000_000_000L), 1, Map.of()))));
    assertConflict(overwrite, "widened column key");
  }

  @Test
  void aRowChangeWritesItsDeletesAsAFormatUpgradeAsks() {
    Operation update = marking(Action.UPDATE, 1).prepare(client, seen);
    client.run(new OtherEngine.Upgrade());
    assertThat(client.commit(seen, update).currentSnapshot().orElseThrow().summary())
        .containsEntry("added-dvs", "1");
  }

  @Test
  void rowsAreNotMovedWithoutTheIdsThatTheyGotMeanwhile() {
    seen = client.run(new OtherEngine.Upgrade());
    Operation update = copying(Action.UPDATE, 1).prepare(client, seen);
    client.run(AppendStatement.of("b", 50));
    assertConflict(update, "row ids");
  }

  @Test
  void aSerializableStatementDoesNotOutliveARollback() {
    long earlier = seen.currentSnapshot().orElseThrow().id();
    seen = client.run(AppendStatement.of("b", 7));
    Operation merge =
        rows(Action.INSERT_MISSING, Mode.MERGE_ON_READ, Isolation.SERIALIZABLE, 7, 8)
            .prepare(client, seen);
    client.update(new Update.SetRef(Ref.MAIN, Ref.branch(earlier)));
    assertConflict(merge, "rolled back");
  }

  private AbstractThrowableAssert<?, ?> assertConflict(Operation operation, String... phrases) {
    boolean byCompaction = Stream.of(phrases).anyMatch(phrase -> phrase.contains("replace,"));
    return assertFails(
            byCompaction ? ErrorCode.MAINTENANCE_CONFLICT : ErrorCode.COMMIT_CONFLICT,
            () -> client.commit(seen, operation))
        .hasMessageContainingAll(phrases)
        .hasMessageContaining("Nothing was committed; run the statement again.");
  }

  private static Statement marking(Action action, int key) {
    return rows(action, Mode.MERGE_ON_READ, Isolation.SNAPSHOT, key);
  }

  private static Statement copying(Action action, int key) {
    return rows(action, Mode.COPY_ON_WRITE, Isolation.SNAPSHOT, key);
  }

  private static Statement rows(Action action, Mode mode, Isolation isolation, Integer... keys) {
    return new RowStatement("s", action, List.of(keys), mode, isolation);
  }
}
