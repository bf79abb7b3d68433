package io.serac.core.verify;

import io.serac.core.codec.ManifestReader;
import io.serac.core.error.SeracException;
import io.serac.core.filter.ValueRange;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.storage.Storage;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Reads one manifest, in a task, and holds it against what its list says of it.
 *
 * @param snapshots the places, among the snapshots being verified, of those that list it
 * @param snapshotId the first of them
 */
record ManifestCheck(
    Manifest manifest, Type.Struct partitionType, BitSet snapshots, long snapshotId)
    implements Serializable {
  /** Hands on each live file, and returns the manifest's own fault if it has one. */
  Optional<Fault> run(Storage storage, boolean withStats, Consumer<ContentFile> sink) {
    List<ContentFile> live = new ArrayList<>();
    try {
      ManifestReader.read(
          storage,
          manifest,
          partitionType,
          id -> withStats,
          entry -> {
            if (entry.isLive()) {
              live.add(entry.file());
            }
          });
    } catch (SeracException e) {
      return Optional.of(Fault.ofManifest(manifest.path(), snapshotId, e));
    }
    live.forEach(sink);
    return contradiction(live)
        .map(detail -> new Fault(Fault.Kind.BROKEN_MANIFEST, manifest.path(), snapshotId, detail));
  }

  private Optional<String> contradiction(List<ContentFile> live) {
    if (manifest.counts() != null && manifest.liveFiles() != live.size()) {
      return Optional.of(
          "It has " + live.size() + " live files, but its list says " + manifest.liveFiles() + ".");
    }
    List<Field> fields = partitionType.fields();
    for (int i = 0; i < fields.size() && manifest.partitions().size() == fields.size(); i++) {
      Field field = fields.get(i);
      ValueRange range = manifest.partitions().get(i).range(field.type());
      for (ContentFile file : field.type().isOrdered() ? live : List.<ContentFile>of()) {
        if (!range.admits(file.partition().values().get(i))) {
          return Optional.of(
              "Its list's summary of " + field.name() + " rules out " + file.path() + ".");
        }
      }
    }
    return Optional.empty();
  }
}
