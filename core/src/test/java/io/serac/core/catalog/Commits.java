package io.serac.core.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.SortOrder;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Commits straight to a pointer, with no retry. */
final class Commits {
  private Commits() {}

  static TableMetadata create(TablePointer pointer) {
    return committed(tryCreate(pointer));
  }

  static CommitOutcome tryCreate(TablePointer pointer) {
    return swap(
        pointer,
        TableMetadata.blank(UUID.randomUUID().toString(), "/t"),
        new Update.UpgradeFormat(2),
        new Update.AddSchema(Schema.of(Field.optional(1, "a", Type.Simple.INT))),
        new Update.SetCurrentSchema(0),
        new Update.AddSpec(new PartitionSpec(0, List.of())),
        new Update.SetDefaultSpec(0),
        new Update.AddSortOrder(SortOrder.UNSORTED),
        new Update.SetDefaultSortOrder(0));
  }

  static CommitOutcome swap(TablePointer pointer, TableMetadata base, Update... updates) {
    Proposal proposal = Proposal.of(updates);
    return pointer.swap(base, proposal.applyTo(base, 1), proposal);
  }

  static TableMetadata commit(TablePointer pointer, Update update) {
    return committed(swap(pointer, pointer.current().orElseThrow(), update));
  }

  static Update set(String key, String value) {
    return new Update.SetProperties(Map.of(key, value));
  }

  static Update snapshot(long id, long sequence) {
    return new Update.AddSnapshot(
        new Snapshot(id, null, sequence, 1, "/list", List.of(), Map.of(), 0, null, null));
  }

  static TableMetadata committed(CommitOutcome outcome) {
    assertThat(outcome).isInstanceOf(CommitOutcome.Committed.class);
    return ((CommitOutcome.Committed) outcome).metadata();
  }
}
