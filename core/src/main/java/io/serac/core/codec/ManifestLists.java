package io.serac.core.codec;

import com.google.common.base.Preconditions;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.serac.core.metadata.ContentFile.UnknownField;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.Manifest.Counts;
import io.serac.core.metadata.Manifest.FieldSummary;
import io.serac.core.metadata.Snapshot;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes the list of a snapshot's manifests. */
public final class ManifestLists {
  static final String SPEC_ID_PROPERTY = "partition-spec-id";

  private static final List<SpecField> COUNTS =
      List.copyOf(EnumSet.range(SpecField.ADDED_FILES, SpecField.DELETED_ROWS));

  private ManifestLists() {}

  public static List<Manifest> read(Storage storage, Snapshot snapshot) {
    String path = snapshot.manifestList();
    if (path == null) {
      return snapshot.inlineManifests().stream()
          .map(inline -> describe(storage, inline, snapshot))
          .toList();
    }
    AvroFile file = AvroFile.read(storage, path, Storage.UNKNOWN_LENGTH);
    List<Manifest> manifests = new ArrayList<>();
    file.<Manifest>forEach(
        SpecField.Owner.MANIFEST, shape -> in -> readManifest(in, shape, snapshot), manifests::add);
    // Summaries can be wrong, so they count only against a file that looks as if it was cut.
    if (file.mayBeCut()
        && (lacksFiles(manifests, false, snapshot.summary().get("total-data-files"))
            || lacksFiles(manifests, true, snapshot.summary().get("total-delete-files")))) {
      throw StorageErrors.corrupt(path, "it lists fewer files than its snapshot has");
    }
    return List.copyOf(manifests);
  }

  private static boolean lacksFiles(
      List<Manifest> manifests, boolean deletes, @Nullable String total) {
    long listed = 0;
    for (Manifest manifest : manifests) {
      Counts counts = manifest.counts();
      if (counts == null) {
        return false;
      } else if (manifest.holdsDeletes() == deletes) {
        listed += (long) counts.addedFiles() + counts.existingFiles();
      }
    }
    Long expected = total == null ? null : Longs.tryParse(total);
    return expected != null && listed < expected;
  }

  /** Early format 1 names only a manifest's path, so the rest must come from the file. */
  private static Manifest describe(Storage storage, String path, Snapshot snapshot) {
    AvroFile file = AvroFile.read(storage, path, Storage.UNKNOWN_LENGTH);
    Integer specId = Ints.tryParse(file.property(SPEC_ID_PROPERTY).orElse("0"));
    if (specId == null) {
      throw StorageErrors.corrupt(path, SPEC_ID_PROPERTY + " is not a number");
    }
    return new Manifest(
        path,
        file.length(),
        specId,
        false,
        0,
        0,
        snapshot.id(),
        null,
        List.of(),
        null,
        null,
        List.of());
  }

  private static Manifest readManifest(AvroInput in, AvroShape shape, Snapshot snapshot)
      throws IOException {
    Map<SpecField, Long> numbers = new EnumMap<>(SpecField.class);
    String path = null;
    List<FieldSummary> summaries = List.of();
    Bytes keyMetadata = null;
    List<UnknownField> unknown = new ArrayList<>();
    for (AvroShape part : shape.parts()) {
      if (in.isPresent(part)) {
        switch (part.field()) {
          case MANIFEST_PATH -> path = in.readString();
          case SUMMARIES ->
              summaries = in.readList(part, each -> readSummary(each, part.element()));
          case MANIFEST_KEY -> keyMetadata = in.readBytes();
          case OTHER -> in.readOther(part, false, unknown);
          default -> numbers.put(part.field(), in.readLong());
        }
      }
    }
    Long length = numbers.get(SpecField.MANIFEST_LENGTH);
    Long specId = numbers.get(SpecField.SPEC_ID);
    if (path == null || length == null || specId == null) {
      throw new IOException("a manifest lacks its path, length or spec");
    }
    return new Manifest(
        path,
        length,
        Math.toIntExact(specId),
        numbers.getOrDefault(SpecField.MANIFEST_CONTENT, 0L) != 0,
        numbers.getOrDefault(SpecField.SEQUENCE, 0L),
        numbers.getOrDefault(SpecField.MIN_SEQUENCE, 0L),
        numbers.getOrDefault(SpecField.ADDED_SNAPSHOT_ID, snapshot.id()),
        countsIn(numbers),
        summaries,
        numbers.get(SpecField.MANIFEST_ROW_ID),
        keyMetadata,
        List.copyOf(unknown));
  }

  private static @Nullable Counts countsIn(Map<SpecField, Long> numbers) {
    long[] counts = new long[COUNTS.size()];
    for (int i = 0; i < counts.length; i++) {
      Long count = numbers.get(COUNTS.get(i));
      if (count == null) {
        return null;
      }
      counts[i] = count;
    }
    return new Counts(
        Math.toIntExact(counts[0]),
        Math.toIntExact(counts[1]),
        Math.toIntExact(counts[2]),
        counts[3],
        counts[4],
        counts[5]);
  }

  private static FieldSummary readSummary(AvroInput in, AvroShape shape) throws IOException {
    boolean containsNull = true;
    Boolean containsNaN = null;
    Bytes lower = null;
    Bytes upper = null;
    for (AvroShape part : shape.parts()) {
      if (in.isPresent(part)) {
        switch (part.field()) {
          case CONTAINS_NULL -> containsNull = in.readBoolean();
          case CONTAINS_NAN -> containsNaN = in.readBoolean();
          case LOWER_BOUND -> lower = in.readBytes();
          case UPPER_BOUND -> upper = in.readBytes();
          default -> in.skip(part);
        }
      }
    }
    return new FieldSummary(containsNull, containsNaN, lower, upper);
  }

  /**
   * Writes manifests that have their sequence numbers, counts and row ids, as the version needs.
   */
  public static void write(
      Storage storage,
      String path,
      int formatVersion,
      Snapshot snapshot,
      List<Manifest> manifests) {
    Map<String, String> header = new HashMap<>();
    header.put("snapshot-id", Long.toString(snapshot.id()));
    header.put("parent-snapshot-id", String.valueOf(snapshot.parentId()));
    if (formatVersion > 1) {
      header.put("sequence-number", Long.toString(snapshot.sequenceNumber()));
    }
    if (snapshot.firstRowId() != null) {
      header.put("first-row-id", snapshot.firstRowId().toString());
    }
    List<String> unknown =
        AvroLayout.declarations(
            manifests.stream().flatMap(manifest -> manifest.unknownFields().stream()));
    List<SpecField> fields = SpecField.Owner.MANIFEST.written(formatVersion);
    AvroOutput.Writer<Manifest> writer =
        (manifest, out) -> {
          for (SpecField field : fields) {
            if (field == SpecField.SUMMARIES) {
              out.writeRecords(manifest.partitions(), ManifestLists::writeSummary);
            } else {
              out.write(field, valueOf(field, manifest));
            }
          }
          out.writeUnknown(unknown, manifest.unknownFields(), false);
        };
    AvroLayout layout =
        new AvroLayout(
            SpecField.Owner.MANIFEST, formatVersion, Type.Struct.of(), unknown, List.of());
    storage.write(path, AvroOutput.toFile(layout, header, manifests, writer));
  }

  private static @Nullable Object valueOf(SpecField field, Manifest manifest) {
    return switch (field) {
      case MANIFEST_PATH -> manifest.path();
      case MANIFEST_LENGTH -> manifest.length();
      case SPEC_ID -> manifest.specId();
      case MANIFEST_CONTENT -> manifest.holdsDeletes() ? 1 : 0;
      case SEQUENCE -> assigned(manifest.sequenceNumber());
      case MIN_SEQUENCE -> assigned(manifest.minSequenceNumber());
      case ADDED_SNAPSHOT_ID -> manifest.addedSnapshotId();
      case MANIFEST_KEY -> manifest.keyMetadata();
      case MANIFEST_ROW_ID -> manifest.firstRowId();
      default -> manifest.counts() == null ? null : countOf(field, manifest.counts());
    };
  }

  private static long assigned(long sequence) {
    Preconditions.checkArgument(sequence >= 0, "A manifest has no sequence number yet");
    return sequence;
  }

  private static long countOf(SpecField field, Counts counts) {
    return switch (field) {
      case ADDED_FILES -> counts.addedFiles();
      case EXISTING_FILES -> counts.existingFiles();
      case DELETED_FILES -> counts.deletedFiles();
      case ADDED_ROWS -> counts.addedRows();
      case EXISTING_ROWS -> counts.existingRows();
      case DELETED_ROWS -> counts.deletedRows();
      default -> throw new AssertionError(field);
    };
  }

  private static void writeSummary(FieldSummary summary, AvroOutput out) throws IOException {
    out.write(SpecField.CONTAINS_NULL, summary.containsNull());
    out.write(SpecField.CONTAINS_NAN, summary.containsNaN());
    out.write(SpecField.LOWER_BOUND, summary.lower());
    out.write(SpecField.UPPER_BOUND, summary.upper());
  }
}
