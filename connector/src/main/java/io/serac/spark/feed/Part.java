package io.serac.spark.feed;

import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.ChangedRows;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.type.Type;
import io.serac.spark.read.DeletedRows;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.RowFilter;
import io.serac.spark.read.SplitReader;
import io.serac.spark.vector.BatchReader;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Changed rows within one split, as a task reads them.
 *
 * @param number tells the split's file and side from all others of the read, and grows with time
 * @param kept the rows that were not merely copied; null if all count
 */
record Part(
    int number,
    int ordinal,
    long snapshotId,
    ChangedRows rows,
    Split split,
    @Nullable Positions kept)
    implements Serializable {
  Part within(Split other) {
    return new Part(number, ordinal, snapshotId, rows, other, kept);
  }

  Part keeping(Positions positions) {
    return new Part(number, ordinal, snapshotId, rows, split, positions);
  }

  /** Empty, with no data read, if the deletes show that no row changed. */
  Optional<BatchReader> open(FileSource source, Type.Struct projection, RowFilter filter) {
    Positions wanted = kept;
    PlannedFile otherSide = rows.otherSide();
    if (wanted == null) {
      if (otherSide == null) {
        return Optional.of(new SplitReader(source, split, projection, filter, new Positions()));
      }
      wanted = deletedOnlyOn(otherSide, source);
    }
    if (wanted.isEmpty()) {
      return Optional.empty();
    }
    Positions others = wanted.complement(0, rows.file().file().recordCount());
    return Optional.of(
        new SplitReader(
            source, of(rows.file().withDeletes(List.of())), projection, filter, others));
  }

  /** Equality deletes pile up and reach many files, so the earlier ones are read only on a hit. */
  private Positions deletedOnlyOn(PlannedFile otherSide, FileSource source) {
    Set<ContentFile.Key> shared = rows.file().deleteKeys();
    List<PlannedFile.PlannedDelete> further =
        otherSide.deletes().stream().filter(each -> !shared.contains(each.file().key())).toList();
    Positions hit = DeletedRows.of(source, of(otherSide.withDeletes(further)));
    return hit.isEmpty() ? hit : hit.minus(DeletedRows.of(source, split));
  }

  private Split of(PlannedFile file) {
    return new Split(file, split.start(), split.length());
  }
}
