package io.serac.spark.vector;

/** What a reader fetched and what it passed over. The bytes are those of the needed columns. */
public record ReadCounts(
    long bytesRead, long bytesSkipped, long rowGroupsRead, long rowGroupsSkipped) {
  public static final ReadCounts NONE = new ReadCounts(0, 0, 0, 0);

  public ReadCounts plus(ReadCounts other) {
    return new ReadCounts(
        bytesRead + other.bytesRead,
        bytesSkipped + other.bytesSkipped,
        rowGroupsRead + other.rowGroupsRead,
        rowGroupsSkipped + other.rowGroupsSkipped);
  }
}
