package io.serac.core.metadata;

import org.jspecify.annotations.Nullable;

/** A branch or a tag. A null retention setting defers to the table's properties. */
public record Ref(
    long snapshotId,
    boolean isBranch,
    @Nullable Integer minSnapshotsToKeep,
    @Nullable Long maxSnapshotAgeMillis,
    @Nullable Long maxRefAgeMillis) {

  public static final String MAIN = "main";

  /** Starts the names of the refs that Serac keeps for itself. */
  public static final String RESERVED_PREFIX = "serac-";

  public static Ref branch(long snapshotId) {
    return new Ref(snapshotId, true, null, null, null);
  }

  public Ref movedTo(long other) {
    return new Ref(other, isBranch, minSnapshotsToKeep, maxSnapshotAgeMillis, maxRefAgeMillis);
  }
}
