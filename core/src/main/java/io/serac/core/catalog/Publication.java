package io.serac.core.catalog;

import com.google.common.collect.Sets;
import io.serac.core.catalog.CommitOutcome.Committed;
import io.serac.core.catalog.CommitOutcome.LostRace;
import io.serac.core.catalog.CommitOutcome.Rejected;
import io.serac.core.catalog.CommitOutcome.Unknown;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.Storage;
import java.nio.file.AccessDeniedException;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * One try at creating a table's next metadata file. Creating it is not yet committing: the name is
 * also free once old versions are deleted, or the table is dropped.
 */
final class Publication {
  private final FolderPointer pointer;
  private final VersionFiles files;
  private final Storage storage;
  private final TableMetadata base;
  private final TableMetadata next;
  private final String path;
  private final long version;
  private final byte[] content;

  Publication(
      FolderPointer pointer, TableMetadata base, TableMetadata next, String path, byte[] content) {
    this.pointer = pointer;
    this.files = pointer.files();
    this.storage = files.storage();
    this.base = base;
    this.next = next.storedAt(path);
    this.path = path;
    this.version = VersionFiles.versionOf(path);
    this.content = content;
  }

  CommitOutcome attempt() {
    boolean created;
    try {
      created = storage.publish(path, content);
    } catch (RuntimeException e) {
      return wasRefused(e) ? new Rejected(e) : unknown(e);
    }
    try {
      return created || holdsOurContent() ? confirm() : new LostRace();
    } catch (RuntimeException e) {
      return unknown(e);
    }
  }

  private boolean wasRefused(RuntimeException error) {
    try {
      return error instanceof SeracException known
          && (known.code() == ErrorCode.UNSUPPORTED_FEATURE
              || (known.getCause() instanceof AccessDeniedException && !storage.fileExists(path)));
    } catch (RuntimeException e) {
      error.addSuppressed(e);
      return false;
    }
  }

  /** Publishing the same bytes again settles it: a first try that is still under way then fails. */
  private CommitOutcome lookAgain() {
    try {
      if (storage.publish(path, content) || holdsOurContent()) {
        return confirm();
      }
      return baseStands() ? new LostRace() : judgeByHistory(false);
    } catch (RuntimeException e) {
      return unknown(e);
    }
  }

  /** A storage client that retries may report its own success as a taken name. */
  private boolean holdsOurContent() {
    try (InputFile file = storage.open(path, Storage.UNKNOWN_LENGTH)) {
      return file.length() == content.length
          && Arrays.equals(file.read(0, content.length), content);
    }
  }

  private CommitOutcome confirm() {
    if (!baseStands() || isOvertaken()) {
      return judgeByHistory(true);
    }
    Optional<String> twin =
        files
            .paths(version)
            .filter(other -> !other.equals(path) && storage.fileExists(other))
            .findAny();
    if (twin.isPresent()) {
      return unknown(
          ErrorCode.COMMIT_CONFLICT.error(
              "Another engine wrote %s at the same time as %s.", twin.get(), path));
    }
    files.writeHint(version);
    return new Committed(MetadataCache.remember(path, content, next));
  }

  /**
   * Whether the base is still there, in the same table. Old versions are deleted oldest first, so
   * then the version after it has never been deleted. For a new table: whether there is no other.
   */
  boolean baseStands() {
    String baseFile = base.file();
    if (baseFile == null) {
      return pointer.current().map(this::isSameTable).orElse(true);
    }
    try {
      TableMetadata found = MetadataCache.read(storage, baseFile);
      return Objects.equals(found.uuid(), base.uuid())
          && found.lastUpdatedMillis() == base.lastUpdatedMillis();
    } catch (SeracException e) {
      if (e.code() == ErrorCode.FILE_NOT_FOUND) {
        return false;
      }
      throw e;
    }
  }

  /** Where names are freed, the base itself may be a late writer's file. Only a listing tells. */
  private boolean isOvertaken() {
    return TableProperties.DELETE_OLD_METADATA.validOrDefault(base.properties())
        && files.highestListed().filter(file -> VersionFiles.versionOf(file) > version).isPresent();
  }

  private boolean isSameTable(TableMetadata other) {
    return Objects.equals(other.uuid(), next.uuid());
  }

  /** With the base gone, only the versions after ours can tell whether they were built on it. */
  private CommitOutcome judgeByHistory(boolean fileIsOurs) {
    Optional<TableMetadata> later =
        files
            .highestListed()
            .filter(file -> VersionFiles.versionOf(file) > version)
            .map(file -> MetadataCache.read(storage, file))
            .filter(this::isSameTable);
    if (later.isPresent()
        && later.get().metadataLog().stream()
            .anyMatch(entry -> VersionFiles.versionOf(entry.file()) == version)) {
      // A version in the log has never been deleted, so its file is the first of that name.
      return fileIsOurs ? new Committed(next) : new LostRace();
    }
    if (fileIsOurs && !baseStands()) {
      storage.delete(path);
    }
    if (later.isEmpty()) {
      return new LostRace(); // the table was dropped, which the next load reports
    }
    Map<Long, Snapshot> snapshots = later.get().snapshots();
    Set<Long> added = Sets.difference(next.snapshots().keySet(), base.snapshots().keySet());
    if (added.stream().anyMatch(snapshots::containsKey)) {
      return new Committed(next);
    }
    long sequence = next.lastSequenceNumber();
    if (sequence > base.lastSequenceNumber()
        && (later.get().lastSequenceNumber() < sequence
            || snapshots.values().stream().anyMatch(other -> other.sequenceNumber() == sequence))) {
      return new LostRace();
    }
    return unknown(
        ErrorCode.COMMIT_CONFLICT.error("The versions around %s have already been deleted.", path));
  }

  private CommitOutcome unknown(RuntimeException cause) {
    return new Unknown(cause, this::lookAgain);
  }
}
