package io.serac.core.scan;

import java.io.Serializable;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one data file that are live on one side of a change and not on the other. Some may
 * only have been copied to or from another file.
 *
 * @param isInsert whether they are live after the change, rather than before
 * @param file the file with the deletes of that side
 * @param otherSide the same file with the deletes of the other side; null if that side lacks it
 */
public record ChangedRows(boolean isInsert, PlannedFile file, @Nullable PlannedFile otherSide)
    implements Serializable {
  public static ChangedRows inserted(PlannedFile file) {
    return new ChangedRows(true, file.withoutStats(), null);
  }

  /** How many rows these are, where the metadata tells; otherwise at most how many. */
  public long estimate() {
    OptionalLong live = file.liveRows();
    OptionalLong other = otherSide == null ? OptionalLong.of(0) : otherSide.liveRows();
    return live.isPresent() && other.isPresent()
        ? Math.max(0, live.getAsLong() - other.getAsLong())
        : file.file().recordCount();
  }
}
