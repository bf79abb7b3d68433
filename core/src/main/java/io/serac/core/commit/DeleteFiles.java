package io.serac.core.commit;

import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.PlannedFile;
import java.io.Serializable;
import java.util.List;

/** Reads and writes the delete files that are in a data format, which only an engine knows. */
public interface DeleteFiles {
  /** The positions that the file's deletes, of every kind, remove. The caller may change them. */
  Positions deletedRows(PlannedFile file);

  /** The format in which {@link #write} writes. */
  default ContentFile.Format format() {
    return ContentFile.Format.PARQUET;
  }

  /** Writes format 2 position delete files, and describes them in the same order. */
  List<ContentFile> write(List<PositionDeletes> files);

  /** A file to write at or beside {@code path}, which deletes {@code rows} of one data file. */
  record PositionDeletes(String path, ContentFile dataFile, Positions rows)
      implements Serializable {}
}
