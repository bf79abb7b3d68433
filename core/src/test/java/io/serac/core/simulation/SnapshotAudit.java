package io.serac.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.codec.ManifestLists;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.ContentFile.Content;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.toy.Client;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/** Checks each new snapshot's manifests against the spec and its summary. */
final class SnapshotAudit {
  private final Client observer;
  private final Set<String> referenced = new HashSet<>();
  private final Set<ContentFile.Key> everLive = new HashSet<>();
  private Map<ContentFile.Key, ManifestEntry> live = Map.of();

  SnapshotAudit(Client observer) {
    this.observer = observer;
  }

  /** The files that some snapshot needs. */
  Set<String> referenced() {
    return referenced;
  }

  void check(TableMetadata table) {
    Snapshot head = table.currentSnapshot().orElseThrow();
    if (!referenced.add(head.manifestList())) {
      return;
    }
    Map<ContentFile.Key, ManifestEntry> now = new HashMap<>();
    for (Manifest manifest : ManifestLists.read(observer.environment().storage(), head)) {
      referenced.add(manifest.path());
      for (ManifestEntry entry : observer.planner(table).entries(manifest)) {
        if (entry.isLive()) {
          referenced.add(entry.file().path());
          assertThat(now.put(entry.file().key(), entry)).as("a file listed twice").isNull();
          assertThat(entry.dataSequenceNumber())
              .isGreaterThanOrEqualTo(manifest.minSequenceNumber());
          checkEntry(table, head, entry);
        }
      }
    }
    live = now;
    List<ContentFile> files = now.values().stream().map(ManifestEntry::file).toList();
    assertThat(
            files.stream()
                .filter(ContentFile::isVector)
                .map(file -> file.deletes().referencedDataFile()))
        .as("the data files of live vectors")
        .doesNotHaveDuplicates()
        .allMatch(path -> now.containsKey(new ContentFile.Key(path, null)));
    checkTotals(head, files);
  }

  private void checkEntry(TableMetadata table, Snapshot head, ManifestEntry entry) {
    ContentFile file = entry.file();
    ManifestEntry before = live.get(file.key());
    if (before != null) {
      assertThat(origin(entry)).as("the origin of %s", file.path()).isEqualTo(origin(before));
      return;
    }
    assertThat(everLive.add(file.key())).as("%s was never removed", file.path()).isTrue();
    assertThat(origin(entry))
        .containsExactly(head.id(), head.sequenceNumber(), head.sequenceNumber());
    if (file.content() == Content.POSITION_DELETES) {
      assertThat(file.isVector())
          .as("%s is a vector", file.path())
          .isEqualTo(table.formatVersion() >= 3);
    }
  }

  private static List<Long> origin(ManifestEntry entry) {
    return Arrays.asList(
        entry.snapshotId(), entry.dataSequenceNumber(), entry.fileSequenceNumber());
  }

  private static void checkTotals(Snapshot head, List<ContentFile> files) {
    Map<String, ToLongFunction<ContentFile>> totals =
        Map.of(
            "records",
            rowsOf(Content.DATA),
            "position-deletes",
            rowsOf(Content.POSITION_DELETES),
            "equality-deletes",
            rowsOf(Content.EQUALITY_DELETES),
            "data-files",
            file -> file.isData() ? 1 : 0,
            "delete-files",
            file -> file.isData() ? 0 : 1,
            "files-size",
            ContentFile::contentSize);
    totals.forEach(
        (name, share) ->
            assertThat(head.total(name))
                .as("total-" + name)
                .hasValue(files.stream().mapToLong(share).sum()));
  }

  private static ToLongFunction<ContentFile> rowsOf(Content content) {
    return file -> file.content() == content ? file.recordCount() : 0;
  }
}
