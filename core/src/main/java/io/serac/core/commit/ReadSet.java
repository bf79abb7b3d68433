package io.serac.core.commit;

import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Positions;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a statement's result depends on.
 *
 * @param snapshotId what it read; null if the table was empty
 * @param filter passes at least those rows
 * @param probe decides for the files whose statistics the filter cannot rule out
 */
public record ReadSet(@Nullable Long snapshotId, Filter filter, Probe probe) {

  public interface Probe {
    /** Whether the file may hold such a row; given {@code among}, at one of those positions. */
    boolean mayHoldRow(ContentFile file, @Nullable Positions among);
  }

  /** A read set that is judged by partitions and statistics alone. */
  public static ReadSet of(@Nullable Long snapshotId, Filter filter) {
    return new ReadSet(snapshotId, filter, (file, among) -> true);
  }
}
