package io.serac.core.storage;

import static java.util.Objects.requireNonNullElse;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;

/** Words the failures of any storage alike, always with the file's path. */
public final class StorageErrors {
  private StorageErrors() {}

  public static SeracException failed(String verb, String path, IOException cause) {
    if (cause instanceof NoSuchFileException || cause instanceof FileNotFoundException) {
      return ErrorCode.FILE_NOT_FOUND.error(cause, "Cannot %s %s: it does not exist.", verb, path);
    }
    if (cause instanceof EOFException) {
      return truncated(path);
    }
    return ErrorCode.STORAGE_FAILURE.error(cause, "Cannot %s %s: %s", verb, path, cause);
  }

  public static SeracException truncated(String path) {
    return corrupt(path, "it is shorter than its metadata says");
  }

  public static SeracException corrupt(String path, String fault) {
    return ErrorCode.CORRUPT_FILE.error(
        "File %s is damaged: %s. Restore it from a backup, or read an earlier snapshot.",
        path, fault);
  }

  /** For whatever a decoder throws at bytes that make no sense. Our own errors pass unchanged. */
  public static SeracException corrupt(String path, Exception cause) {
    if (cause instanceof SeracException ours) {
      return ours;
    }
    SeracException error = corrupt(path, requireNonNullElse(cause.getMessage(), cause.toString()));
    error.addSuppressed(cause);
    return error;
  }
}
