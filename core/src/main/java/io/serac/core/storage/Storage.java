package io.serac.core.storage;

import io.serac.core.error.SeracException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file system or object store. Paths are as the table's metadata spells them, never URL-decoded.
 * Failures are {@code SeracException}s that name the path. Implementations are thread-safe.
 */
public interface Storage {
  long UNKNOWN_LENGTH = -1;

  /** Opens a file. A known length spares an object store a request. */
  InputFile open(String path, long length);

  /** Creates a file under a name that nothing else uses. It is durable once it is closed. */
  OutputStream create(String path);

  /**
   * Creates a whole file in one atomic step, unless the name is taken. After an exception the file
   * may or may not exist. A client that repeats requests may find the name taken by its own first
   * try.
   *
   * @return whether this call created it
   */
  boolean publish(String path, byte[] content);

  /** Writes a small file over any earlier one. A crash may lose it. */
  void overwrite(String path, byte[] content);

  /** Renames a file or folder to a name that is free. */
  void move(String from, String to);

  /** Whether there is a file or folder. */
  boolean exists(String path);

  /** For a path that is no folder. It spares an object store a listing. */
  default boolean fileExists(String path) {
    return exists(path);
  }

  /** Deletes a file, if it exists. */
  void delete(String path);

  /**
   * Deletes those of the files that exist, in as few requests as the store allows. One that fails
   * does not stop the others.
   *
   * @return the files that may be left, each with its reason
   */
  default Map<String, SeracException> deleteAll(Collection<String> paths) {
    Map<String, SeracException> left = new HashMap<>();
    for (String path : paths) {
      try {
        delete(path);
      } catch (SeracException e) {
        left.put(path, e);
      }
    }
    return left;
  }

  /**
   * Deletes files that nothing refers to. What is left is only an orphan, and no reason to fail.
   */
  default void discard(Collection<String> paths) {
    Logger log = LoggerFactory.getLogger(Storage.class);
    try {
      deleteAll(paths)
          .forEach((path, e) -> log.warn("Could not delete the unused file {}", path, e));
    } catch (RuntimeException e) {
      log.warn("Could not delete the unused files {}", paths, e);
    }
  }

  /** What lies directly in a folder; nothing if there is no such folder. */
  List<Listed> list(String folder);

  /**
   * The files at any depth below a folder, in no order, fetched as the stream is consumed. Each is
   * named by its path from the folder, such as {@code data/day=1/a.parquet}.
   */
  default Stream<Listed> walk(String folder) {
    return FolderTree.files(folder, this::list);
  }

  /** Creates a folder and its parents. */
  void createFolder(String folder);

  /** Deletes a folder if it is empty, and says whether it is now gone. */
  boolean deleteFolder(String folder);

  default byte[] read(String path, long length) {
    try (InputFile file = open(path, length)) {
      return file.read(0, file.length());
    }
  }

  default void write(String path, byte[] content) {
    try (OutputStream out = create(path)) {
      out.write(content);
    } catch (IOException e) {
      throw StorageErrors.failed("write", path, e);
    }
  }

  /** A file or folder, by its name within the listed folder. */
  record Listed(String name, boolean isFolder, long length, long modifiedMillis) {}
}
