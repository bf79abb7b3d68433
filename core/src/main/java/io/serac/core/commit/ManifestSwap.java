package io.serac.core.commit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.serac.core.codec.ManifestLists;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.Planner;
import io.serac.core.storage.Storage;
import io.serac.core.storage.Workers;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Exchanges some of main's manifests, all of one spec, for others with the same live files. If a
 * commit has meanwhile rewritten one of the sources, its files stay in the new manifests, less
 * those that have left the table, and are taken out of the manifests that the other commit put them
 * in.
 *
 * @param homeOf the one of {@code written} that lists a file of the sources
 */
public record ManifestSwap(
    TableMetadata seen,
    int specId,
    List<Manifest> sources,
    List<Manifest> written,
    Function<ContentFile, Manifest> homeOf)
    implements Operation {
  /** Bounds the driver's memory, which holds the path of each file that others have moved. */
  private static final int MAX_MOVED_FILES = 500_000;

  /** A live file, with all that an entry may say differently of the same path. */
  private record Listing(ContentFile.Key key, long sequenceNumber, @Nullable Long firstRowId) {
    static Listing of(ManifestEntry entry) {
      return new Listing(entry.file().key(), entry.dataSequenceNumber(), entry.file().firstRowId());
    }
  }

  private record Without(Manifest manifest, Set<Listing> files) {}

  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    written.forEach(manifest -> staging.track(manifest.path()));
    Snapshot head = base.currentSnapshot().orElseThrow(() -> conflict("replaced the table"));
    PartitionSpec spec = seen.spec(specId);
    if (base.formatVersion() != seen.formatVersion()
        || !base.specs().containsKey(specId)
        || !base.partitionType(spec, base.schema())
            .equals(seen.partitionType(spec, seen.schema()))) {
      throw conflict("changed its format version or the type of its partitions");
    }
    Environment environment = staging.environment();
    Planner planner = environment.planner(base);
    List<Manifest> current = ManifestLists.read(environment.storage(), head);
    List<Manifest> others = except(current, sources);
    Map<String, Set<Listing>> surplus = surplus(except(sources, current), others, planner);

    NextSnapshot next = new NextSnapshot(base, Ref.MAIN, staging);
    List<Manifest> listed =
        Workers.map(
            environment.executor(),
            Stream.concat(written.stream().map(each -> each.addedBy(next.id())), others.stream())
                .toList(),
            manifest -> {
              Without edit = new Without(manifest, surplus.getOrDefault(manifest.path(), Set.of()));
              return edit.files().isEmpty()
                  ? manifest
                  : staging.once(edit, () -> write(edit, planner, next.editor()));
            });
    long created = listed.stream().filter(each -> each.addedSnapshotId() == next.id()).count();
    return next.propose(
        Snapshot.REPLACE,
        listed,
        List.of(),
        new FileEdit(),
        ImmutableMap.of(
            "manifests-created", Long.toString(created),
            "manifests-kept", Long.toString(listed.size() - created),
            "manifests-replaced", Long.toString(current.size() - (listed.size() - created))));
  }

  /** After an upgrade, a manifest that was given row ids no longer says what it did. */
  private static List<Manifest> except(List<Manifest> manifests, List<Manifest> excluded) {
    Function<Manifest, Object> identity = each -> Arrays.asList(each.path(), each.firstRowId());
    Set<Object> known = excluded.stream().map(identity).collect(toSet());
    return manifests.stream().filter(each -> !known.contains(identity.apply(each))).toList();
  }

  /**
   * The files that would be listed twice, or though they were removed, by their manifest's path.
   */
  private Map<String, Set<Listing>> surplus(
      List<Manifest> gone, List<Manifest> others, Planner planner) {
    Map<Listing, String> homes = new HashMap<>();
    for (Manifest manifest : gone) {
      planner
          .liveEntries(manifest)
          .forEach(entry -> homes.put(Listing.of(entry), homeOf.apply(entry.file()).path()));
      if (homes.size() > MAX_MOVED_FILES) {
        throw conflict("rewrote the manifests of more than " + MAX_MOVED_FILES + " files");
      }
    }
    for (Manifest other : others) {
      if (other.specId() == specId
          && gone.stream().anyMatch(each -> each.holdsDeletes() == other.holdsDeletes())) {
        planner.liveEntries(other).forEach(entry -> homes.replace(Listing.of(entry), other.path()));
      }
    }
    return homes.keySet().stream().collect(groupingBy(homes::get, toSet()));
  }

  private Manifest write(Without edit, Planner planner, ManifestEditor editor) {
    return editor.write(
        specId,
        edit.manifest().holdsDeletes(),
        planner.entries(edit.manifest()).stream()
            .filter(entry -> entry.isLive() && !edit.files().contains(Listing.of(entry)))
            .map(ManifestEntry::asExisting)
            .toList());
  }

  private SeracException conflict(String clash) {
    return ErrorCode.COMMIT_CONFLICT.error(
        "While the manifests of the table at %s were rewritten, another commit %s. Nothing was committed; run it again.",
        seen.location(), clash);
  }

  @Override
  public void discard(Storage storage) {
    storage.discard(Lists.transform(written, Manifest::path));
  }
}
