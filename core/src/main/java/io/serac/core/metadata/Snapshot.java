package io.serac.core.metadata;

import com.google.common.primitives.Longs;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The table's contents at one commit.
 *
 * @param sequenceNumber 0 in format 1
 * @param manifestList null only in early format 1, which lists {@code inlineManifests} instead
 * @param firstRowId set, with {@code addedRows}, from format 3 on
 */
public record Snapshot(
    long id,
    @Nullable Long parentId,
    long sequenceNumber,
    long timestampMillis,
    @Nullable String manifestList,
    List<String> inlineManifests,
    Map<String, String> summary,
    @Nullable Integer schemaId,
    @Nullable Long firstRowId,
    @Nullable Long addedRows)
    implements Serializable {

  public static final String OPERATION = "operation";
  public static final String APPEND = "append";
  public static final String OVERWRITE = "overwrite";
  public static final String DELETE = "delete";

  /** Files were exchanged, but no row changed. */
  public static final String REPLACE = "replace";

  /** What the commit did. One that does not say may have done anything, so it is an overwrite. */
  public String operation() {
    return summary.getOrDefault(OPERATION, OVERWRITE);
  }

  /** The summary's {@code total-NAME}, if its writer kept one. */
  public OptionalLong total(String name) {
    Long total = Longs.tryParse(summary.getOrDefault("total-" + name, ""));
    return total == null || total < 0 ? OptionalLong.empty() : OptionalLong.of(total);
  }
}
