package io.serac.core.upkeep;

import java.util.Locale;

/** What {@code health} looks at, in the order in which {@code maintain} acts. */
public enum Check {
  CLUSTERING,
  SMALL_FILES,
  DELETED_ROWS,
  MANIFESTS,
  STATISTICS,
  PARTITION_STATISTICS,
  SNAPSHOTS,
  METADATA_FILES,
  PINNED_STORAGE;

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
