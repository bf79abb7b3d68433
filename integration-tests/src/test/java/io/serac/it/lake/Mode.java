package io.serac.it.lake;

import java.util.Map;

/** A format version with a way to change rows: copy-on-write or merge-on-read. */
public enum Mode {
  V1(1, "copy-on-write"),
  V2_COW(2, "copy-on-write"),
  V2_MOR(2, "merge-on-read"),
  V3_COW(3, "copy-on-write"),
  V3_MOR(3, "merge-on-read");

  private final int formatVersion;
  private final String rowLevel;

  Mode(int formatVersion, String rowLevel) {
    this.formatVersion = formatVersion;
    this.rowLevel = rowLevel;
  }

  public int formatVersion() {
    return formatVersion;
  }

  Map<String, String> tableProperties() {
    return Map.of(
        "format-version", String.valueOf(formatVersion),
        "write.delete.mode", rowLevel,
        "write.update.mode", rowLevel,
        "write.merge.mode", rowLevel);
  }
}
