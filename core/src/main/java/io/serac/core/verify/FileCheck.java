package io.serac.core.verify;

import static java.util.Objects.requireNonNull;

import io.serac.core.codec.DeletionVectors;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.storage.Storage;
import io.serac.core.storage.Workers;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The work of a verification's tasks. Entries are regrouped by the data file that they concern, so
 * that duplicates meet, and a file that many manifests list is looked at once.
 *
 * @param snapshotIds the snapshots being verified
 * @param rows null unless the files are to be decoded
 */
record FileCheck(
    List<Long> snapshotIds,
    int groups,
    Map<Integer, PartitionSpec> specs,
    Type.Struct columns,
    @Nullable RowSource rows)
    implements Serializable {
  private static final Type.Struct POSITION_COLUMNS =
      Type.Struct.of(ReservedFields.DELETED_PATH, ReservedFields.DELETED_POSITION);

  /** What some manifests hold for one group. */
  record Lot(List<Listed> files, List<Fault> faults) implements Serializable {
    Lot() {
      this(new ArrayList<>(), new ArrayList<>());
    }
  }

  /** A live file, and the snapshots of one manifest that lists it. */
  record Listed(ContentFile file, BitSet snapshots) implements Serializable {
    String subject() {
      String target = file.deletes().referencedDataFile();
      return file.isVector() && target != null ? target : file.path();
    }
  }

  Map<Integer, Lot> route(Storage storage, List<ManifestCheck> manifests) {
    Map<Integer, Lot> lots = new HashMap<>();
    IntFunction<Lot> lotOf =
        hash -> lots.computeIfAbsent(Math.floorMod(hash, groups), absent -> new Lot());
    for (ManifestCheck manifest : manifests) {
      manifest
          .run(
              storage,
              rows != null,
              file -> {
                Listed listed = new Listed(file.withoutRowIds(), manifest.snapshots());
                lotOf.apply(listed.subject().hashCode()).files().add(listed);
              })
          .ifPresent(fault -> lotOf.apply(0).faults().add(fault));
    }
    return lots;
  }

  List<Fault> finish(Storage storage, List<Lot> lots) {
    List<Fault> faults = new ArrayList<>();
    Map<List<?>, BitSet> seenIn = new HashMap<>();
    Map<ContentFile, Long> files = new LinkedHashMap<>();
    for (Lot lot : lots) {
      faults.addAll(lot.faults());
      for (Listed listed : lot.files()) {
        files.putIfAbsent(listed.file(), firstOf(listed.snapshots()));
        BitSet earlier =
            seenIn.computeIfAbsent(
                List.of(listed.subject(), listed.file().isVector()), absent -> new BitSet());
        if (earlier.intersects(listed.snapshots())) {
          faults.add(duplicate(listed, earlier));
        }
        earlier.or(listed.snapshots());
      }
    }
    List<Map.Entry<ContentFile, Long>> distinct = List.copyOf(files.entrySet());
    List<Optional<Fault>> lengths =
        Workers.map(
            Workers.shared(),
            distinct,
            each ->
                Fault.ofLength(
                    storage, each.getKey().path(), each.getValue(), each.getKey().sizeInBytes()));
    for (int i = 0; i < distinct.size(); i++) {
      Map.Entry<ContentFile, Long> each = distinct.get(i);
      faults.addAll(
          lengths
              .get(i)
              .map(List::of)
              .orElseGet(() -> decode(storage, each.getKey(), each.getValue())));
    }
    return faults;
  }

  private Fault duplicate(Listed listed, BitSet earlier) {
    BitSet both = (BitSet) earlier.clone();
    both.and(listed.snapshots());
    boolean isVector = listed.file().isVector();
    return new Fault(
        isVector ? Fault.Kind.DUPLICATE_VECTOR : Fault.Kind.DUPLICATE_FILE,
        listed.subject(),
        firstOf(both),
        isVector ? "It has several deletion vectors." : "The snapshot lists it more than once.");
  }

  private long firstOf(BitSet snapshots) {
    return snapshotIds.get(snapshots.nextSetBit(0));
  }

  private List<Fault> decode(Storage storage, ContentFile file, long snapshotId) {
    if (rows == null) {
      return List.of();
    }
    try {
      if (file.isVector()) {
        DeletionVectors.read(storage, file);
        return List.of();
      }
      boolean holdsPositions = file.content() == ContentFile.Content.POSITION_DELETES;
      Schema schema = new Schema(0, holdsPositions ? POSITION_COLUMNS : columns, Set.of());
      PartitionSpec spec = requireNonNull(specs.get(file.partition().specId()));
      return new RowAudit(file, spec, schema, snapshotId).run(rows);
    } catch (SeracException e) {
      return List.of(Fault.ofFile(file.path(), snapshotId, e));
    }
  }
}
