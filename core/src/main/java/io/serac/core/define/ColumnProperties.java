package io.serac.core.define;

import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.MetricsModes;
import io.serac.core.type.Schema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The table properties whose keys end in a column's name. */
final class ColumnProperties {
  private static final String METRICS = MetricsModes.COLUMN.key();
  private static final Pattern KEY =
      Pattern.compile(
          "(write\\.(?:metadata\\.metrics|parquet\\.[^.]+)\\.column\\.)(.+)", Pattern.DOTALL);

  private ColumnProperties() {}

  /** Renames and removes properties as their columns were, unless they have just been set. */
  static void follow(Revision revision) {
    Map<String, Integer> oldIds = idsByName(revision.before);
    Map<String, String> moved = new LinkedHashMap<>();
    for (String key : List.copyOf(revision.properties.keySet())) {
      Matcher parts = KEY.matcher(key);
      Integer id = parts.matches() ? oldIds.get(parts.group(2)) : null;
      if (id != null && !revision.keysSet.contains(key)) {
        String value = revision.properties.remove(key);
        if (revision.schema.find(id).isPresent()) {
          moved.put(parts.group(1) + revision.schema.nameOf(id), value);
        }
      }
    }
    moved.forEach(revision.properties::putIfAbsent);
  }

  /** A misspelled name would leave the statistics of a sensitive column switched on. */
  static void check(Revision revision) {
    for (String key : revision.keysSet) {
      if (key.startsWith(METRICS)
          && !idsByName(revision.schema).containsKey(key.substring(METRICS.length()))) {
        throw ErrorCode.COLUMN_NOT_FOUND.error("The property '%s' names no column.", key);
      }
    }
  }

  static Map<String, Integer> idsByName(Schema schema) {
    Map<String, Integer> ids = new HashMap<>();
    schema.allFields().forEach(field -> ids.put(schema.nameOf(field.id()), field.id()));
    return ids;
  }
}
