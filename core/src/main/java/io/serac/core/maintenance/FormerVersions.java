package io.serac.core.maintenance;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.serac.core.codec.MetadataJson;
import io.serac.core.commit.Operation;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.option.Option;
import io.serac.core.option.Parser;
import io.serac.core.option.TableProperties;
import io.serac.core.storage.Storage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a table's earlier metadata files name and its present one does not. Those files were all
 * committed once, so none of them can be a running writer's, however young it is.
 *
 * @param all the earlier metadata files that are still there, oldest first
 * @param stale those up to the last one that names anything that is gone
 * @param layouts the present version, with the specs and schemas that it has since dropped
 * @param files the manifest lists, statistics and row moves that are no longer named
 */
public record FormerVersions(
    List<String> all,
    List<String> stale,
    TableMetadata layouts,
    Collection<Snapshot> snapshots,
    Set<TableFile> files) {
  /** Holds the user's limit of the metadata log while {@link #shortenLog} overrides it. */
  public static final Option<String> SAVED_LIMIT =
      new Option<>(
          "serac.erase.previous-versions-max",
          null,
          Parser.TEXT,
          "Set for a moment by `erase`. If it was interrupted, its next run removes this.");

  /** {@code seen} is a former version that is at hand, and whose file may be gone. */
  public static FormerVersions of(Storage storage, TableMetadata table, TableMetadata seen) {
    Set<TableFile> named = Set.copyOf(TableFile.namedBy(table));
    List<String> newestFirst = new ArrayList<>();
    Map<Long, Snapshot> snapshots = new HashMap<>();
    Set<TableFile> files = new HashSet<>();
    Set<Update> layouts = new HashSet<>();
    Consumer<TableMetadata> note =
        version -> {
          snapshots.putAll(without(version.snapshots(), table.snapshots()));
          files.addAll(Sets.difference(Set.copyOf(TableFile.namedBy(version)), named));
          without(version.specs(), table.specs())
              .forEach((id, spec) -> layouts.add(new Update.AddSpec(spec)));
          without(version.schemas(), table.schemas())
              .forEach((id, schema) -> layouts.add(new Update.AddSchema(schema)));
        };
    int clean = 0;
    Set<String> tried = new HashSet<>();
    // A log is limited, so the oldest version in each is asked for more.
    Deque<String> pending = new ArrayDeque<>(Lists.reverse(table.earlierFiles()));
    TableMetadata oldest = table;
    while (!pending.isEmpty()) {
      String path = pending.remove();
      TableMetadata version = tried.add(path) ? read(storage, path, table) : null;
      if (version != null) {
        oldest = version;
        note.accept(version);
        clean += snapshots.isEmpty() && files.isEmpty() ? 1 : 0;
        newestFirst.add(path);
      }
      if (pending.isEmpty()) {
        Lists.reverse(oldest.earlierFiles()).stream()
            .filter(each -> !tried.contains(each))
            .forEach(pending::add);
      }
    }
    note.accept(seen);
    return new FormerVersions(
        Lists.reverse(newestFirst),
        Lists.reverse(newestFirst.subList(clean, newestFirst.size())),
        new Proposal(List.of(), List.copyOf(layouts)).applyTo(table, table.lastUpdatedMillis()),
        snapshots.values(),
        files);
  }

  private static <K, V> Map<K, V> without(Map<K, V> earlier, Map<K, V> present) {
    return Maps.filterKeys(earlier, key -> !present.containsKey(key));
  }

  private static @Nullable TableMetadata read(Storage storage, String path, TableMetadata table) {
    try {
      TableMetadata version = MetadataJson.read(storage, path);
      return version.uuid() == null || version.uuid().equals(table.uuid()) ? version : null;
    } catch (SeracException e) {
      if (e.code() != ErrorCode.FILE_NOT_FOUND) {
        throw e;
      }
      return null;
    }
  }

  /**
   * Deletes the stale versions, oldest first, once they have left the log: writers take a version
   * in the log for one that was never deleted. Returns how many were the table's own.
   */
  public long delete(
      Storage storage, Ownership ownership, TableMetadata table, Consumer<Operation> commit) {
    boolean areLogged = !Collections.disjoint(table.earlierFiles(), stale);
    if (areLogged) {
      commit.accept((base, staging) -> shortenLog(base));
    }
    if (areLogged || table.properties().containsKey(SAVED_LIMIT.key())) {
      commit.accept((base, staging) -> restoreLimit(base));
    }
    List<String> own =
        stale.stream()
            .filter(path -> ownership.mayDelete(ownership.spellings().place(path)))
            .toList();
    own.forEach(storage::delete);
    return own.size();
  }

  /** The property is the one way to shorten the log that a REST catalog also knows. */
  private static Proposal shortenLog(TableMetadata base) {
    String key = TableProperties.PREVIOUS_VERSIONS_MAX.key();
    Map<String, String> properties = base.properties();
    String saved = properties.getOrDefault(SAVED_LIMIT.key(), properties.getOrDefault(key, ""));
    return Proposal.of(
        new Update.SetProperties(ImmutableMap.of(key, "1", SAVED_LIMIT.key(), saved)));
  }

  private static Proposal restoreLimit(TableMetadata base) {
    String key = TableProperties.PREVIOUS_VERSIONS_MAX.key();
    String saved = base.properties().get(SAVED_LIMIT.key());
    if (saved == null) {
      return Proposal.of();
    }
    Update forget = new Update.RemoveProperties(Set.of(SAVED_LIMIT.key()));
    if (!"1".equals(base.properties().get(key))) {
      return Proposal.of(forget); // the user has set it since
    }
    return Proposal.of(
        forget,
        saved.isEmpty()
            ? new Update.RemoveProperties(Set.of(key))
            : new Update.SetProperties(Map.of(key, saved)));
  }
}
