package io.serac.core.commit;

import io.serac.core.filter.Filter;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.PlannedFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** What a change takes out of a table. */
public sealed interface Removal {
  /** The files that it was planned on, which must still be there. */
  default List<PlannedFile> targets() {
    return List.of();
  }

  boolean isEmpty();

  /** The files that leave and the delete files that enter, in the version being committed on. */
  FileEdit resolve(Attempt attempt);

  static Removal none() {
    return new WholeFiles(List.of());
  }

  /** All the files whose rows pass a filter. No file may pass it only in part. */
  record Matching(Filter filter) implements Removal {
    @Override
    public boolean isEmpty() {
      return false;
    }

    @Override
    public FileEdit resolve(Attempt attempt) {
      List<PlannedFile> removed = new ArrayList<>();
      for (PlannedFile file : attempt.liveFiles(filter, entry -> true)) {
        if (file.allRowsMatch()) {
          removed.add(file);
        } else {
          attempt.checkMayStay(file);
        }
      }
      return FileEdit.removing(removed);
    }
  }

  /** All the files of some partitions. */
  record Partitions(Set<Partition> partitions) implements Removal {
    @Override
    public boolean isEmpty() {
      return partitions.isEmpty();
    }

    @Override
    public FileEdit resolve(Attempt attempt) {
      return FileEdit.removing(attempt.liveFilesIn(partitions));
    }
  }

  /** Files whose surviving rows the change has copied. */
  record WholeFiles(List<PlannedFile> targets) implements Removal {
    @Override
    public boolean isEmpty() {
      return targets.isEmpty();
    }

    @Override
    public FileEdit resolve(Attempt attempt) {
      return FileEdit.removing(attempt.targetsNow().values());
    }
  }

  /**
   * Single rows, which delete files will mark.
   *
   * @param positions the rows of a target, by its path. They need not all be in memory at once.
   */
  record Rows(List<PlannedFile> targets, Function<String, Positions> positions) implements Removal {
    @Override
    public boolean isEmpty() {
      return targets.isEmpty();
    }

    @Override
    public FileEdit resolve(Attempt attempt) {
      return new RowMarker(attempt, positions).mark(attempt.targetsNow().values());
    }
  }
}
