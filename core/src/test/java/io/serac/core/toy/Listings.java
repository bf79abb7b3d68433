package io.serac.core.toy;

import io.serac.core.metadata.ColumnStats;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.ContentFile.Content;
import io.serac.core.metadata.ContentFile.Deletes;
import io.serac.core.metadata.Partition;
import java.util.List;
import java.util.Map;

/** Manifest entries of files that are never opened. */
public final class Listings {
  private Listings() {}

  public static ContentFile data(
      String path, Partition partition, long rows, Map<Integer, ColumnStats> stats) {
    return ContentFile.written(
        Content.DATA,
        path,
        ContentFile.Format.PARQUET,
        partition,
        rows,
        100,
        stats,
        List.of(),
        null,
        Deletes.NONE);
  }

  public static ContentFile deletes(
      String path, Partition partition, Deletes deletes, Map<Integer, ColumnStats> stats) {
    return ContentFile.written(
        deletes.equalityIds().isEmpty() ? Content.POSITION_DELETES : Content.EQUALITY_DELETES,
        path,
        deletes.vectorOffset() == null ? ContentFile.Format.PARQUET : ContentFile.Format.PUFFIN,
        partition,
        1,
        100,
        stats,
        List.of(),
        null,
        deletes);
  }
}
