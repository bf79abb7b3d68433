package io.serac.core.erase;

import io.serac.core.commit.DeleteFiles;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Partition;
import io.serac.core.scan.PlannedFile;
import io.serac.core.type.Schema;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An engine's part in an erasure. Only it knows the condition, and can decode files. */
public interface Eraser {
  enum Finding {
    CLEAN,
    MATCH,
    MISSING,
    /** It is damaged, or no file of this table's rows. */
    UNKNOWN
  }

  /** The files that take the place of one, and how many live rows they lack. */
  record Copy(List<ContentFile> files, long erasedRows) implements Serializable {}

  /** Passes at least the rows that the condition does. */
  Filter filter();

  /** The fields that the condition reads. */
  Set<Integer> fieldIds();

  /** Looks at every row that each file stores, deleted or not. The result is in their order. */
  List<Finding> search(List<ContentFile> files);

  /** The paths of those of the files' equality deletes that hold the key of a matching row. */
  Set<String> deletesWithKeys(List<PlannedFile> files);

  /** For each file, whether its deletes remove any row. */
  List<Boolean> loseRows(List<PlannedFile> files);

  /** Encodes anew, under a schema, each file's live rows that do not match, with their lineage. */
  List<Copy> copy(Schema schema, List<PlannedFile> files);

  DeleteFiles deleteFiles();

  /** An orphan, for {@link #search}. With no entry to say otherwise, it may be a delete file. */
  static ContentFile unlisted(String path, ContentFile.Format format, long length) {
    return ContentFile.written(
        ContentFile.Content.POSITION_DELETES,
        path,
        format,
        Partition.of(-1),
        0,
        length,
        Map.of(),
        List.of(),
        null,
        ContentFile.Deletes.NONE);
  }
}
