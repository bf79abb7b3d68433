package io.serac.core.codec;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import io.serac.core.filter.ValueRange;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.ContentFile.Content;
import io.serac.core.metadata.ContentFile.Deletes;
import io.serac.core.metadata.ContentFile.Format;
import io.serac.core.metadata.ContentFile.UnknownField;
import io.serac.core.metadata.FileFacts;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.ManifestEntry.Status;
import io.serac.core.metadata.Partition;
import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a manifest's entries, and stands for the one that it read last. A scan skips most files,
 * and builds nothing for those.
 */
final class EntryDecoder implements FileFacts {
  private static final List<Status> STATUSES = List.of(Status.values());
  private static final List<Content> CONTENTS = List.of(Content.values());
  private static final List<Format> FORMATS = List.of(Format.values());

  private final Manifest manifest;
  private final AvroShape[] entryParts;
  private final AvroShape[] fileParts;
  private final boolean statesSequence;
  private final PartitionDecoder partitions;
  private final StatsDecoder stats;
  private final List<UnknownField> unknown = new ArrayList<>();
  private long rowIdsAssigned;

  private Status status = Status.DELETED;
  private long snapshotId;
  private long dataSequence;
  private @Nullable Long fileSequence;
  private Content content = Content.DATA;
  private @Nullable String path;
  private @Nullable Format format;
  private long recordCount;
  private long size;
  private List<Long> splitOffsets = List.of();
  private @Nullable Integer sortOrderId;
  private @Nullable Long firstRowId;
  private Deletes deletes = Deletes.NONE;
  private @Nullable Bytes keyMetadata;

  EntryDecoder(
      Manifest manifest,
      AvroShape shape,
      Type.Struct partitionType,
      IntPredicate statsFields,
      boolean fixedHasLength) {
    this.manifest = manifest;
    AvroShape fileShape = shape.part(SpecField.DATA_FILE).orElseThrow();
    this.entryParts = shape.parts().toArray(AvroShape[]::new);
    this.fileParts = fileShape.parts().toArray(AvroShape[]::new);
    this.statesSequence = shape.part(SpecField.DATA_SEQUENCE).isPresent();
    List<AvroShape> partitionFields =
        fileShape.part(SpecField.PARTITION).map(AvroShape::parts).orElse(List.of());
    Preconditions.checkArgument(
        fileShape.part(SpecField.PARTITION).isPresent() || partitionType.fields().isEmpty(),
        "its entries have no partition");
    this.partitions =
        new PartitionDecoder(partitionFields, manifest.specId(), partitionType, fixedHasLength);
    this.stats = new StatsDecoder(statsFields);
  }

  /** Moves on to the next entry, and fills in all that it inherits. */
  EntryDecoder next(AvroInput in) throws IOException {
    Status statedStatus = null;
    Long statedSequence = null;
    snapshotId = manifest.addedSnapshotId();
    fileSequence = null;
    path = null;
    unknown.clear();
    for (AvroShape part : entryParts) {
      if (in.isPresent(part)) {
        switch (part.field()) {
          case STATUS -> statedStatus = coded(STATUSES, in.readInt(), "status");
          case SNAPSHOT_ID -> snapshotId = in.readLong();
          case DATA_SEQUENCE -> statedSequence = in.readLong();
          case FILE_SEQUENCE -> fileSequence = in.readLong();
          case DATA_FILE -> readFile(in);
          default -> in.readOther(part, true, unknown);
        }
      }
    }
    if (statedStatus == null) {
      throw new IOException("an entry has no status");
    }
    status = statedStatus;
    dataSequence = statedSequence == null ? inheritedSequence() : statedSequence;
    completeFile();
    return this;
  }

  boolean isLive() {
    return status != Status.DELETED;
  }

  @Override
  public Partition partition() {
    return partitions.last();
  }

  @Override
  public long sizeInBytes() {
    return size;
  }

  @Override
  public ValueRange range(int fieldId, Type type) {
    return stats.range(fieldId, type, recordCount);
  }

  ManifestEntry entry() {
    long sequence = manifest.sequenceNumber();
    boolean inherits =
        fileSequence == null
            && (status == Status.ADDED || sequence == 0)
            && sequence != ManifestEntry.INHERITED;
    return new ManifestEntry(
        status,
        snapshotId,
        dataSequence,
        inherits ? Long.valueOf(sequence) : fileSequence,
        new ContentFile(
            content,
            requireNonNull(path),
            requireNonNull(format),
            partition(),
            recordCount,
            size,
            stats.byField(),
            splitOffsets,
            sortOrderId,
            firstRowId,
            deletes,
            keyMetadata,
            unknown.isEmpty() ? List.of() : List.copyOf(unknown)));
  }

  private long inheritedSequence() throws IOException {
    if (status == Status.ADDED || manifest.sequenceNumber() == 0) {
      return manifest.sequenceNumber();
    } else if (!statesSequence) {
      return 0;
    } else if (status == Status.DELETED) {
      return manifest.sequenceNumber(); // some writers leave it out, and no read depends on it
    }
    throw new IOException("the entry of " + path + " is not new, but has no sequence number");
  }

  private void readFile(AvroInput in) throws IOException {
    content = Content.DATA;
    format = null;
    recordCount = size = -1;
    splitOffsets = List.of();
    sortOrderId = null;
    firstRowId = null;
    keyMetadata = null;
    stats.clear();
    List<Integer> equalityIds = List.of();
    String referenced = null;
    Long vectorOffset = null;
    Long vectorLength = null;
    for (AvroShape part : fileParts) {
      if (in.isPresent(part)) {
        switch (part.field()) {
          case CONTENT -> content = coded(CONTENTS, in.readInt(), "content");
          case PATH -> path = in.readString();
          case FORMAT -> format = formatNamed(in.readString());
          case PARTITION -> partitions.read(in);
          case RECORD_COUNT -> recordCount = in.readLong();
          case FILE_SIZE -> size = in.readLong();
          case COLUMN_SIZES, VALUE_COUNTS, NULL_COUNTS, NAN_COUNTS, LOWER_BOUNDS, UPPER_BOUNDS ->
              stats.read(in, part);
          case FILE_KEY -> keyMetadata = in.readBytes();
          case SPLIT_OFFSETS -> splitOffsets = in.readList(part, AvroInput::readLong);
          case EQUALITY_IDS -> equalityIds = in.readList(part, AvroInput::readInt);
          case SORT_ORDER_ID -> sortOrderId = in.readInt();
          case FILE_ROW_ID -> firstRowId = in.readLong();
          case REFERENCED_FILE -> referenced = in.readString();
          case VECTOR_OFFSET -> vectorOffset = in.readLong();
          case VECTOR_LENGTH -> vectorLength = in.readLong();
          default -> in.readOther(part, false, unknown);
        }
      }
    }
    deletes =
        content == Content.DATA
            ? Deletes.NONE
            : new Deletes(equalityIds, referenced, vectorOffset, vectorLength);
  }

  private void completeFile() throws IOException {
    if (path == null || format == null || size < 0) {
      throw new IOException("an entry lacks its file's path, format or size");
    } else if ((content != Content.DATA) != manifest.holdsDeletes()) {
      throw new IOException("it mixes data files and delete files");
    }
    Long manifestRowId = manifest.firstRowId();
    // A commit reserves row ids for a manifest's live files only.
    if (firstRowId == null && manifestRowId != null && content == Content.DATA && isLive()) {
      firstRowId = manifestRowId + rowIdsAssigned;
      rowIdsAssigned += recordCount;
    }
  }

  private static <T> T coded(List<T> meanings, int code, String field) throws IOException {
    if (code < 0 || code >= meanings.size()) {
      throw new IOException("an entry has the " + field + " " + code);
    }
    return meanings.get(code);
  }

  private static Format formatNamed(String name) throws IOException {
    for (Format format : FORMATS) {
      if (format.name().equalsIgnoreCase(name)) {
        return format;
      }
    }
    throw new IOException("an entry has the file format '" + name + "'");
  }
}
