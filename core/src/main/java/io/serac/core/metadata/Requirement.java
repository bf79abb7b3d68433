package io.serac.core.metadata;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What must still be true of a table for some updates to apply to it, as plain data. These mirror
 * the REST catalog's requirements.
 */
public sealed interface Requirement {
  /** Says what has changed, or nothing if the requirement holds. */
  Optional<String> breach(TableMetadata table);

  /** The requirement on the same subject that {@code table} meets. */
  Requirement asOf(TableMetadata table);

  /** The table has the schemas, specs and orders of {@code seen}, so new ids are still free. */
  static List<Requirement> sameLayout(TableMetadata seen) {
    return Stream.of(Counter.values())
        .<Requirement>map(counter -> new Unchanged(counter, counter.of(seen)))
        .toList();
  }

  private static Optional<String> unless(boolean holds, String breach) {
    return holds ? Optional.empty() : Optional.of(breach);
  }

  /** The ref points at the snapshot or, for null, does not exist. */
  record RefAt(String name, @Nullable Long snapshotId) implements Requirement {
    @Override
    public Optional<String> breach(TableMetadata table) {
      return unless(equals(asOf(table)), name + " was moved");
    }

    @Override
    public Requirement asOf(TableMetadata table) {
      return new RefAt(name, table.head(name).map(Snapshot::id).orElse(null));
    }
  }

  record Unchanged(Counter counter, int value) implements Requirement {
    @Override
    public Optional<String> breach(TableMetadata table) {
      return unless(counter.of(table) == value, "its " + counter.subject + " was changed");
    }

    @Override
    public Requirement asOf(TableMetadata table) {
      return new Unchanged(counter, counter.of(table));
    }
  }

  enum Counter {
    CURRENT_SCHEMA_ID("schema"),
    LAST_COLUMN_ID("schema"),
    DEFAULT_SPEC_ID("partitioning"),
    LAST_PARTITION_ID("partitioning"),
    DEFAULT_SORT_ORDER_ID("sort order");

    private final String subject;

    Counter(String subject) {
      this.subject = subject;
    }

    int of(TableMetadata table) {
      return switch (this) {
        case CURRENT_SCHEMA_ID -> table.currentSchemaId();
        case LAST_COLUMN_ID -> table.lastColumnId();
        case DEFAULT_SPEC_ID -> table.defaultSpecId();
        case LAST_PARTITION_ID -> table.lastPartitionId();
        case DEFAULT_SORT_ORDER_ID -> table.defaultSortOrderId();
      };
    }
  }
}
