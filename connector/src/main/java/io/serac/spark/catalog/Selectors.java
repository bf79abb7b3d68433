package io.serac.spark.catalog;

import com.google.common.primitives.Longs;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.TableMetadata;
import io.serac.spark.feed.ChangesTable;
import io.serac.spark.inspect.MetadataTables;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The last part of a name such as {@code db.t.branch_audit}, which picks a state of a table. */
public final class Selectors {
  private static final Pattern SELECTOR =
      Pattern.compile("(branch|tag)_(.+)|(snapshot_id|at_timestamp)_(\\d{1,19})", Pattern.DOTALL);

  private Selectors() {}

  /** Whether this can follow a table's name: a selector, a metadata table or the change feed. */
  public static boolean isSuffix(String name) {
    return MetadataTables.isKind(name)
        || name.equalsIgnoreCase(ChangesTable.SUFFIX)
        || SELECTOR.matcher(name).matches();
  }

  static Pin pin(TableMetadata table, String selector) {
    Matcher parts = SELECTOR.matcher(selector);
    if (parts.matches() && parts.group(1) != null) {
      return Pin.ofRef(table, parts.group(2));
    }
    Long number = Longs.tryParse(parts.group(4));
    if (number == null) {
      throw ErrorCode.INVALID_NAME.error("The number in %s is too large.", selector);
    }
    return Pin.ofSnapshot(
        table,
        parts.group(3).equals("snapshot_id") ? table.snapshot(number) : table.snapshotAt(number));
  }
}
