package io.serac.core.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Cuts large files at row groups and packs small ones together, into tasks of about equal cost.
 *
 * @param openFileCost the least that a split weighs
 */
public record SplitPlanner(long targetSize, long openFileCost, int lookback) {
  private static final long MIN_ADAPTIVE_SIZE = 16L << 20;

  /** A planner with tasks small enough to keep {@code cores} busy with these files. */
  public SplitPlanner spreadOver(int cores, List<PlannedFile> files) {
    long total = files.stream().mapToLong(file -> weight(Split.whole(file))).sum();
    long size = Math.max(MIN_ADAPTIVE_SIZE, total / cores + 1);
    return new SplitPlanner(Math.min(targetSize, size), openFileCost, lookback);
  }

  public List<List<Split>> plan(List<PlannedFile> files) {
    return pack(files.stream().flatMap(file -> cut(file).stream()).toList());
  }

  public List<List<Split>> pack(List<Split> splits) {
    return Bins.pack(splits, this::weight, targetSize, lookback);
  }

  private long weight(Split split) {
    return Math.max(split.length(), openFileCost);
  }

  /** A tenth too much costs less than another task for the rest. */
  private boolean fitsOneTask(long bytes) {
    return bytes - targetSize <= targetSize / 10;
  }

  /** The splits always cover the whole file, so wrong offsets can unbalance but not lose rows. */
  private List<Split> cut(PlannedFile file) {
    long size = file.file().sizeInBytes();
    if (fitsOneTask(size)) {
      return List.of(Split.whole(file));
    }
    List<Long> ends = new ArrayList<>(file.file().splitOffsets());
    if (ends.isEmpty()) {
      LongStream.rangeClosed(1, (size - 1) / targetSize).forEach(i -> ends.add(i * targetSize));
    } else {
      ends.remove(0); // what precedes the first row group belongs with it
    }
    ends.add(size);
    List<Split> splits = new ArrayList<>();
    long start = 0;
    long end = 0;
    for (long next : ends) {
      if (next > end && next <= size) {
        if (next - start > targetSize && end > start && !fitsOneTask(size - start)) {
          splits.add(new Split(file, start, end - start));
          start = end;
        }
        end = next;
      }
    }
    splits.add(new Split(file, start, size - start));
    return splits;
  }
}
