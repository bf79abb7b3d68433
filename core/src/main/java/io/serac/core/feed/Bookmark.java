package io.serac.core.feed;

import io.serac.core.codec.BookmarkJson;

/**
 * How far a stream has read. The fields are those of an offset in Iceberg's checkpoints.
 *
 * @param position the portions of the snapshot that are numbered below this have been read
 * @param ofContents whether the portions are all the snapshot's files, rather than its changes
 */
public record Bookmark(long snapshotId, long position, boolean ofContents) {
  public static final Bookmark START = new Bookmark(-1, -1, false);

  private static final long ALL = Integer.MAX_VALUE;

  public static Bookmark after(long snapshotId) {
    return new Bookmark(snapshotId, ALL, false);
  }

  public static Bookmark parse(String json) {
    BookmarkJson stored = BookmarkJson.read(json);
    return new Bookmark(stored.snapshotId(), stored.position(), stored.scanAllFiles());
  }

  public String json() {
    return new BookmarkJson(snapshotId, position, ofContents).write();
  }

  static Bookmark after(Step step) {
    return within(step, ALL);
  }

  static Bookmark within(Step step, long position) {
    return new Bookmark(step.after().id(), position, step.kind() == Step.Kind.CONTENTS);
  }

  /** Whether nothing of the snapshot is left to read. */
  boolean isComplete() {
    return position >= ALL;
  }

  /** Whether this lies past a portion of the step, if it lies in that step at all. */
  boolean isPast(Step step, Step.Portion portion) {
    return isIn(step) && portion.position() < position;
  }

  boolean isIn(Step step) {
    return snapshotId == step.after().id();
  }
}
