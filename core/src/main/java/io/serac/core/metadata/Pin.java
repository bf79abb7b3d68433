package io.serac.core.metadata;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import io.serac.core.type.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The state of a table that a statement sees. A branch is seen with the table's schema; a tag or a
 * past snapshot, with the schema of its time.
 *
 * @param snapshot null if nothing has been written
 * @param branch where writes go; null for a state that cannot be written
 */
public record Pin(Schema schema, @Nullable Snapshot snapshot, @Nullable String branch) {

  public static Pin ofMain(TableMetadata table) {
    return new Pin(table.schema(), table.currentSnapshot().orElse(null), Ref.MAIN);
  }

  public static Pin ofRef(TableMetadata table, String name) {
    if (name.equals(Ref.MAIN)) {
      return ofMain(table);
    }
    Snapshot snapshot = table.snapshotOf(name);
    Ref ref = requireNonNull(table.refs().get(name));
    return ref.isBranch() ? new Pin(table.schema(), snapshot, name) : ofSnapshot(table, snapshot);
  }

  public static Pin ofSnapshot(TableMetadata table, Snapshot snapshot) {
    return new Pin(table.schemaOf(snapshot), snapshot, null);
  }

  /** What {@code VERSION AS OF} names: a snapshot's id, else a branch or tag. */
  public static Pin ofVersion(TableMetadata table, String version) {
    Long id = Longs.tryParse(version);
    return id == null || (!table.snapshots().containsKey(id) && table.refs().containsKey(version))
        ? ofRef(table, version)
        : ofSnapshot(table, table.snapshot(id));
  }
}
