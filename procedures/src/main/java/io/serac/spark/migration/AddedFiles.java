package io.serac.spark.migration;

import com.google.common.collect.Lists;
import io.serac.core.metadata.ContentFile;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The files that an import adds in place. Deletes find their file by its path, so one whose path
 * the table has already used enters as a copy, byte for byte.
 */
record AddedFiles(List<ContentFile> borrowed, List<ContentFile> copies) {
  private static final int BUFFER_SIZE = 4 << 20;

  /** Writes the copies. */
  static AddedFiles of(
      List<ContentFile> files,
      Set<String> usedPaths,
      Function<ContentFile, String> copyPath,
      Storage storage,
      Threads threads) {
    return new AddedFiles(
        files.stream().filter(file -> !usedPaths.contains(file.path())).toList(),
        threads.map(
            files.stream().filter(file -> usedPaths.contains(file.path())).toList(),
            file -> copy(file, copyPath.apply(file), storage)));
  }

  List<ContentFile> all() {
    return Stream.concat(borrowed.stream(), copies.stream()).toList();
  }

  List<String> borrowedPaths() {
    return Lists.transform(borrowed, ContentFile::path);
  }

  private static ContentFile copy(ContentFile file, String path, Storage storage) {
    try (InputFile in = storage.open(file.path(), file.sizeInBytes());
        OutputStream out = storage.create(path)) {
      for (long done = 0; done < in.length(); done += BUFFER_SIZE) {
        out.write(in.read(done, Math.min(BUFFER_SIZE, in.length() - done)));
      }
    } catch (IOException e) {
      throw StorageErrors.failed("write", path, e);
    }
    return ContentFile.written(
        file.content(),
        path,
        file.format(),
        file.partition(),
        file.recordCount(),
        file.sizeInBytes(),
        file.stats(),
        file.splitOffsets(),
        file.sortOrderId(),
        file.deletes());
  }
}
