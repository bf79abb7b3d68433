package io.serac.core.scan;

import java.io.Serializable;

/** The part of a file that one task reads: the row groups that start within these bytes. */
public record Split(PlannedFile file, long start, long length) implements Serializable {
  public static Split whole(PlannedFile file) {
    return new Split(file, 0, file.file().sizeInBytes());
  }
}
