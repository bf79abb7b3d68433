package io.serac.core.commit;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.serac.core.filter.Match;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.ManifestEntry.Status;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.Snapshot;
import io.serac.core.scan.FileMatcher;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.PlannedFile.PlannedDelete;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What must be true of the commits that a statement raced with. */
enum ConflictRule {
  /** The new files are still valid rows of the table, and its partitions can still be read. */
  SCHEMA_STILL_FITS {
    @Override
    Optional<Conflict> check(Attempt attempt) {
      return new SchemaFit(attempt.change(), attempt.base())
          .misfit()
          .flatMap(clash -> conflict(null, clash));
    }
  },

  /** The files whose rows we change are still in the table. */
  TARGETS_STILL_LIVE {
    @Override
    Optional<Conflict> check(Attempt attempt) {
      for (PlannedFile target : attempt.change().removal().targets()) {
        if (!attempt.targetsNow().containsKey(target.path())) {
          Predicate<ManifestEntry> removesIt =
              entry -> !entry.isLive() && entry.file().path().equals(target.path());
          return conflict(
              attempt.others().stream()
                  .filter(other -> attempt.entriesChangedBy(other).stream().anyMatch(removesIt))
                  .findFirst()
                  .orElse(null),
              "removed " + target.path() + ", whose rows this statement changes");
        }
      }
      return Optional.empty();
    }
  },

  /** The rows that we move carry their ids, which the first commit after an upgrade gives out. */
  ROW_IDS_AS_READ {
    @Override
    Optional<Conflict> check(Attempt attempt) {
      for (PlannedFile then : attempt.change().removal().targets()) {
        PlannedFile now = attempt.targetsNow().getOrDefault(then.path(), then);
        if (!attempt.change().added().isEmpty()
            && !Objects.equals(now.file().firstRowId(), then.file().firstRowId())) {
          return conflict(
              Lists.reverse(attempt.others()).stream()
                  .filter(other -> other.firstRowId() != null)
                  .findFirst()
                  .orElse(null),
              "gave row ids to the rows of " + then.path() + ", which this statement read without");
        }
      }
      return Optional.empty();
    }
  },

  /** Nobody deleted or updated a row that we delete, update or copy. */
  TARGET_ROWS_UNTOUCHED {
    @Override
    Optional<Conflict> check(Attempt attempt) {
      Removal removal = attempt.change().removal();
      for (PlannedFile then : removal.targets()) {
        PlannedFile now = attempt.targetsNow().getOrDefault(then.path(), then);
        Set<ContentFile.Key> known = then.deleteKeys();
        List<PlannedDelete> fresh =
            now.deletes().stream().filter(delete -> !known.contains(delete.file().key())).toList();
        if (fresh.isEmpty() && now.deletes().size() == known.size()) {
          continue;
        }
        Positions before = attempt.change().deleteFiles().deletedRows(then);
        Positions after = attempt.change().deleteFiles().deletedRows(now);
        boolean clash =
            removal instanceof Removal.Rows rows
                ? after.intersects(rows.positions().apply(then.path()))
                : !after.equals(before);
        if (clash) {
          return conflict(
              fresh.isEmpty() ? null : attempt.base().snapshots().get(fresh.get(0).snapshotId()),
              "deleted or updated rows of " + then.path() + " that this statement also changes");
        }
      }
      return Optional.empty();
    }
  },

  /** Nobody added a row that we would have read. */
  NO_ROWS_ADDED_TO_READ_SET {
    @Override
    Optional<Conflict> check(Attempt attempt) {
      return fileInReadSet(
          attempt, Status.ADDED, "added %s, with rows that this statement would have read");
    }
  },

  /** Nobody removed a file with a row that we read. */
  NO_FILES_REMOVED_FROM_READ_SET {
    @Override
    Optional<Conflict> check(Attempt attempt) {
      return fileInReadSet(
          attempt, Status.DELETED, "removed %s, with rows that this statement read");
    }
  },

  /** Nobody marked a row that we read as deleted. */
  NO_ROWS_DELETED_FROM_READ_SET {
    @Override
    Optional<Conflict> check(Attempt attempt) {
      Optional<Snapshot> deleter =
          rowChangers(attempt)
              .filter(
                  other ->
                      attempt.entriesChangedBy(other).stream()
                          .anyMatch(entry -> entry.isLive() && !entry.file().isData()))
              .findFirst();
      if (deleter.isEmpty()) {
        return Optional.empty();
      }
      ReadSet read = attempt.change().read();
      DeleteFiles deleteFiles = attempt.change().deleteFiles();
      Map<String, PlannedFile> asRead = new HashMap<>();
      attempt.readSetAt(read.snapshotId()).forEach(file -> asRead.put(file.path(), file));
      Map<Long, Snapshot> others = Maps.uniqueIndex(attempt.others(), Snapshot::id);
      List<PlannedFile> files = new ArrayList<>(attempt.liveFiles(read.filter(), entry -> true));
      for (Snapshot other : others.values()) {
        if (other.operation().equals(Snapshot.REPLACE)) {
          // A compaction drops deleted rows along with their marks, so look just before it too.
          files.addAll(attempt.readSetAt(other.parentId()));
          // The marks that it carried to its own files are judged there.
          attempt.readSetAt(other.id()).stream()
              .filter(file -> file.entry().snapshotId() == other.id())
              .forEach(file -> asRead.put(file.path(), file));
        }
      }
      for (PlannedFile file : files) {
        Optional<Snapshot> author =
            file.deletes().stream()
                .map(delete -> others.get(delete.snapshotId()))
                .filter(Objects::nonNull)
                .findFirst();
        if (author.isPresent()) {
          PlannedFile before = asRead.getOrDefault(file.path(), file.withDeletes(List.of()));
          Positions gone = deleteFiles.deletedRows(file).minus(deleteFiles.deletedRows(before));
          if (!gone.isEmpty() && read.probe().mayHoldRow(file.file(), gone)) {
            return conflict(
                author.get(), "deleted rows of " + file.path() + " that this statement read");
          }
        }
      }
      return Optional.empty();
    }
  };

  abstract Optional<Conflict> check(Attempt attempt);

  /** The rules that a command is held to. */
  static Set<ConflictRule> forCommand(Command command, Isolation isolation) {
    Set<ConflictRule> rules =
        switch (command) {
          case APPEND, BLIND_OVERWRITE -> EnumSet.of(SCHEMA_STILL_FITS);
          case OVERWRITE ->
              EnumSet.of(
                  SCHEMA_STILL_FITS, NO_FILES_REMOVED_FROM_READ_SET, NO_ROWS_DELETED_FROM_READ_SET);
          case DELETE, UPDATE, MERGE ->
              EnumSet.of(
                  SCHEMA_STILL_FITS, TARGETS_STILL_LIVE, ROW_IDS_AS_READ, TARGET_ROWS_UNTOUCHED);
        };
    if (isolation == Isolation.SERIALIZABLE) {
      rules.addAll(
          switch (command) {
            case APPEND, BLIND_OVERWRITE -> Set.of();
            case OVERWRITE, DELETE, UPDATE -> Set.of(NO_ROWS_ADDED_TO_READ_SET);
            // Only a MERGE acts on a row's presence without changing the row.
            case MERGE ->
                Set.of(
                    NO_ROWS_ADDED_TO_READ_SET,
                    NO_FILES_REMOVED_FROM_READ_SET,
                    NO_ROWS_DELETED_FROM_READ_SET);
          });
    }
    return rules;
  }

  private static Optional<Conflict> fileInReadSet(Attempt attempt, Status status, String clash) {
    ReadSet read = attempt.change().read();
    FileMatcher matcher =
        new FileMatcher(attempt.base(), attempt.planner().schema(), read.filter());
    for (Snapshot other : rowChangers(attempt).toList()) {
      for (ManifestEntry entry : attempt.entriesChangedBy(other)) {
        ContentFile file = entry.file();
        if (entry.status() == status
            && file.isData()
            && matcher.match(file) != Match.NONE
            && attempt.staging().once(file.key(), () -> read.probe().mayHoldRow(file, null))) {
          return conflict(other, clash.formatted(file.path()));
        }
      }
    }
    return Optional.empty();
  }

  private static Stream<Snapshot> rowChangers(Attempt attempt) {
    return attempt.others().stream().filter(other -> !other.operation().equals(Snapshot.REPLACE));
  }

  private static Optional<Conflict> conflict(@Nullable Snapshot other, String clash) {
    return Optional.of(new Conflict(other, clash));
  }
}
