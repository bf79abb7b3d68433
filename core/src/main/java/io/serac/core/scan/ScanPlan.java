package io.serac.core.scan;

import java.util.List;

/** The data files that a scan must read, and how much of the table it could leave out. */
public record ScanPlan(List<PlannedFile> files, long skippedFiles, long skippedBytes) {
  public static final ScanPlan EMPTY = new ScanPlan(List.of(), 0, 0);

  public long bytes() {
    return files.stream().mapToLong(file -> file.file().sizeInBytes()).sum();
  }

  /** This plan with only some of its files. */
  public ScanPlan narrowedTo(List<PlannedFile> kept) {
    long keptBytes = new ScanPlan(kept, 0, 0).bytes();
    return new ScanPlan(
        kept, skippedFiles + files.size() - kept.size(), skippedBytes + bytes() - keptBytes);
  }
}
