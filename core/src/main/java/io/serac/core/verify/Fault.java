package io.serac.core.verify;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.Storage;
import java.io.Serializable;
import java.util.Optional;

/**
 * One thing that is wrong with a table.
 *
 * @param path the file at fault
 * @param snapshotId one of the snapshots that it affects
 */
public record Fault(Kind kind, String path, long snapshotId, String detail)
    implements Serializable {
  public enum Kind {
    MISSING_FILE,
    RESIZED_FILE,
    /** The storage failed or refused, so nothing is known of the file. */
    UNREADABLE_FILE,
    /** A manifest or manifest list is gone, cannot be decoded, or contradicts its list. */
    BROKEN_MANIFEST,
    DUPLICATE_FILE,
    DUPLICATE_VECTOR,
    DUPLICATE_KEY,
    /** A checksum fails, or the bytes cannot be decoded. */
    DAMAGED_FILE,
    WRONG_ROW_COUNT,
    WRONG_STATISTICS,
    WRONG_PARTITION
  }

  /** An error in reading a data, delete or statistics file. */
  public static Fault ofFile(String path, long snapshotId, SeracException error) {
    return of(path, snapshotId, error, Kind.MISSING_FILE, Kind.DAMAGED_FILE);
  }

  static Fault ofManifest(String path, long snapshotId, SeracException error) {
    return of(path, snapshotId, error, Kind.BROKEN_MANIFEST, Kind.BROKEN_MANIFEST);
  }

  private static Fault of(
      String path, long snapshotId, SeracException error, Kind missing, Kind damaged) {
    Kind kind =
        switch (error.code()) {
          case FILE_NOT_FOUND -> missing;
          case CORRUPT_FILE, SCHEMA_MISMATCH, INVALID_VALUE -> damaged;
          default -> Kind.UNREADABLE_FILE;
        };
    return new Fault(kind, path, snapshotId, String.valueOf(error.getMessage()));
  }

  /** The fault of a file that is not there with the length that the table records. */
  static Optional<Fault> ofLength(Storage storage, String path, long snapshotId, long expected) {
    try (InputFile file = storage.open(path, Storage.UNKNOWN_LENGTH)) {
      String detail = "It has " + file.length() + " bytes, but the table records " + expected + ".";
      return Optional.of(new Fault(Kind.RESIZED_FILE, path, snapshotId, detail))
          .filter(fault -> file.length() != expected);
    } catch (SeracException e) {
      return Optional.of(
          e.code() == ErrorCode.FILE_NOT_FOUND && !isAbsent(storage, path)
              ? new Fault(Kind.UNREADABLE_FILE, path, snapshotId, "The storage does not open it.")
              : ofFile(path, snapshotId, e));
    }
  }

  /** Some file systems also say "not found" of a file that they may not open. */
  private static boolean isAbsent(Storage storage, String path) {
    try {
      return !storage.fileExists(path);
    } catch (SeracException e) {
      return false;
    }
  }
}
