package io.serac.core.commit;

/** The kinds of statement that differ in what they conflict with. */
public enum Command {
  APPEND,
  /** A write that replaces whatever is there when it commits. */
  BLIND_OVERWRITE,
  OVERWRITE,
  DELETE,
  UPDATE,
  MERGE
}
