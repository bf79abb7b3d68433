package io.serac.core.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.serac.core.codec.ManifestLists;
import io.serac.core.compaction.FileChooser;
import io.serac.core.keyed.DeletedKeys;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.PlannedFile;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Measures the files that branches and tags keep, and that main no longer has. */
record PinCheck(Patient patient) {
  /** A ref is worth a look if it keeps more than this part of main's bytes. */
  private static final int MAIN_DIVISOR = 4;

  Finding examine() {
    TableMetadata table = patient.table();
    // Remembered deletes are a part of the table, not of its past.
    Set<String> others =
        Sets.difference(table.refs().keySet(), Set.of(Ref.MAIN, DeletedKeys.BRANCH));
    if (others.isEmpty()) {
      return Finding.ok("No tag or branch keeps an earlier state.");
    }
    Set<String> live = patient.files().get().stream().map(PlannedFile::path).collect(toSet());
    // Refs share most manifests, with main and with each other.
    Map<String, Long> byManifest = new HashMap<>();
    table.currentSnapshot().stream()
        .flatMap(this::dataManifests)
        .forEach(manifest -> byManifest.put(manifest.path(), 0L));
    Map<String, Long> pinned = new TreeMap<>();
    for (String ref : others) {
      pinned.put(
          ref,
          dataManifests(table.snapshotOf(ref))
              .mapToLong(
                  each -> byManifest.computeIfAbsent(each.path(), path -> bytesBeyond(live, each)))
              .sum());
    }
    Map.Entry<String, Long> most = Collections.max(pinned.entrySet(), Map.Entry.comparingByValue());
    String name = most.getKey();
    boolean isBranch = requireNonNull(table.refs().get(name)).isBranch();
    long mainBytes = FileChooser.bytes(patient.files().get());
    String detail =
        String.format(
            Locale.ROOT,
            "Of %d refs beside main, the %s %s keeps most: %d bytes beyond main's %d.",
            others.size(),
            isBranch ? "branch" : "tag",
            name,
            most.getValue(),
            mainBytes);
    if (most.getValue() <= mainBytes / MAIN_DIVISOR) {
      return Finding.ok(detail);
    }
    return name.startsWith(Ref.RESERVED_PREFIX)
        ? Finding.review(detail + " It is one of Serac's own.", null)
        : Finding.review(
            detail,
            patient.sql().alter("DROP " + (isBranch ? "BRANCH " : "TAG ") + SqlText.name(name)));
  }

  private Stream<Manifest> dataManifests(Snapshot snapshot) {
    return ManifestLists.read(patient.planner().storage(), snapshot).stream()
        .filter(manifest -> !manifest.holdsDeletes());
  }

  private long bytesBeyond(Set<String> live, Manifest manifest) {
    return patient.planner().liveEntries(manifest).stream()
        .map(ManifestEntry::file)
        .filter(file -> !live.contains(file.path()))
        .mapToLong(ContentFile::sizeInBytes)
        .sum();
  }
}
