package io.serac.spark.upsert;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.serac.core.metadata.ContentFile;
import io.serac.spark.compat.Jobs;
import io.serac.spark.source.Setting;
import io.serac.spark.write.WriteOptions;
import java.io.Serializable;
import java.util.List;

/** Where a batch's keys are contested, and by how many tasks. */
record Effort(boolean onDriver, int tasks) implements Serializable {
  private static final long ROWS_PER_TASK = 500_000;
  private static final long BYTES_PER_TASK = 16 << 20;
  private static final int DRIVER_TASKS = 8;

  /** {@code storedBytesPerRow} is what each written row may bring along from the table. */
  static Effort of(List<ContentFile> written, long storedBytesPerRow) {
    long rows = Indexer.rowsOf(written);
    long bytes =
        written.stream().mapToLong(ContentFile::sizeInBytes).sum() + rows * storedBytesPerRow;
    if (rows <= Setting.fromSession(WriteOptions.MAX_DRIVER_UPSERT_ROWS)
        && bytes <= BYTES_PER_TASK) {
      return new Effort(true, DRIVER_TASKS);
    }
    return new Effort(
        false,
        Ints.saturatedCast(Longs.max(Jobs.cores(), rows / ROWS_PER_TASK, bytes / BYTES_PER_TASK)));
  }
}
