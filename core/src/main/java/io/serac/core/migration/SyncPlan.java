package io.serac.core.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.filter.Filter;
import io.serac.core.maintenance.Ownership;
import io.serac.core.maintenance.Spellings;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Planner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The difference between a source's files and those that a table took from it.
 *
 * @param kept the paths of the table's files that still stand for one of the source's
 * @param fresh the source's files that the table lacks
 * @param reused the paths among those that the table has or had with other content, as Hive's
 *     {@code 000000_0} after an overwrite. Such a file enters as a copy, at {@link #copyPath}.
 */
public record SyncPlan(
    List<String> kept, List<FoundFile> fresh, Set<String> reused, List<PlannedFile> vanished) {
  private static final String COPIES = "/synced/";
  private static final int KEY_LENGTH = 32;

  public static SyncPlan of(
      Planner planner, Spellings spellings, SourceLink link, List<FoundFile> found) {
    TableMetadata table = planner.table();
    Map<String, PlannedFile> imported = imported(planner, spellings, link);
    List<String> kept = new ArrayList<>();
    List<FoundFile> fresh = new ArrayList<>();
    for (FoundFile file : found) {
      PlannedFile borrowed = imported.get(file.path());
      boolean isSame =
          borrowed != null
              && borrowed.file().sizeInBytes() == file.length()
              && file.modifiedMillis() <= link.modifiedMillis()
              && valuesOf(table, borrowed.file().partition())
                  .equals(valuesOf(table, file.partition()));
      PlannedFile twin = imported.remove(isSame ? file.path() : copyPrefix(table, file));
      if (twin == null) {
        fresh.add(file);
      } else {
        kept.add(twin.path());
      }
    }
    if (imported.values().stream().anyMatch(file -> !file.deletes().isEmpty())) {
      throw refusal(link, "rows were changed in a file that the source has since dropped");
    }
    PathHistory history =
        PathHistory.of(planner, spellings, Lists.transform(fresh, FoundFile::path));
    return new SyncPlan(
        kept, fresh, Sets.union(history.live(), history.removed()), List.copyOf(imported.values()));
  }

  /** A borrowed file by its path, and a copy by its {@link #copyPrefix}. */
  private static Map<String, PlannedFile> imported(
      Planner planner, Spellings spellings, SourceLink link) {
    TableMetadata table = planner.table();
    Ownership ownership = Ownership.of(table, spellings);
    String copies = Locations.dataFolder(table) + COPIES;
    Map<String, PlannedFile> imported = new LinkedHashMap<>();
    for (PlannedFile file :
        planner.plan(table.currentSnapshot().orElse(null), Filter.allRows(), Set.of()).files()) {
      String path = file.path();
      if (path.startsWith(copies)) {
        imported.put(Ascii.truncate(path, copies.length() + KEY_LENGTH, ""), file);
      } else if (!ownership.mayDelete(spellings.place(path))) {
        imported.put(path, file);
      }
    }
    List<String> paths = imported.values().stream().map(PlannedFile::path).toList();
    if (SourceLink.digestOf(paths) != link.digest()) {
      throw refusal(link, "an imported file has been rewritten, deleted or rolled back");
    }
    return imported;
  }

  /** A new path, whose start tells later syncs which version of which file it holds. */
  public static String copyPath(TableMetadata table, FoundFile file, UUID unique) {
    return copyPrefix(table, file) + "-" + unique + file.format().extension();
  }

  private static String copyPrefix(TableMetadata table, FoundFile file) {
    String version =
        List.of(
                file.path(),
                file.length(),
                file.modifiedMillis(),
                valuesOf(table, file.partition()))
            .toString();
    return Locations.dataFolder(table) + COPIES + Hashing.murmur3_128().hashString(version, UTF_8);
  }

  /** By source column, since two specs may partition alike. */
  private static Map<Integer, @Nullable Object> valuesOf(TableMetadata table, Partition partition) {
    return new TreeMap<>(table.spec(partition.specId()).identityValues(partition));
  }

  private static SeracException refusal(SourceLink link, String cause) {
    return ErrorCode.MIGRATION_REFUSED.error(
        "Cannot catch up with %s: %s, so rows would be doubled or come back. Nothing was changed."
            + " Take a new snapshot, or copy the new rows with INSERT.",
        link.source(), cause);
  }
}
