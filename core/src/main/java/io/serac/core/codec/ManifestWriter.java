package io.serac.core.codec;

import com.google.common.base.Preconditions;
import com.google.common.collect.Maps;
import io.serac.core.metadata.ColumnStats;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.ManifestEntry.Status;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes manifests in the table's format version. */
public final class ManifestWriter {
  /** Format 1 requires a block size, which nothing reads. */
  private static final long BLOCK_SIZE = 64 << 20;

  private final AvroLayout layout;
  private final List<SpecField> entryFields;
  private final List<SpecField> fileFields;

  private ManifestWriter(int version, Type.Struct partitionType, List<ManifestEntry> entries) {
    layout =
        new AvroLayout(
            SpecField.Owner.ENTRY,
            version,
            partitionType,
            unknownIn(entries, true),
            unknownIn(entries, false));
    entryFields = SpecField.Owner.ENTRY.written(version);
    fileFields = SpecField.Owner.FILE.written(version);
  }

  /**
   * Writes entries that all belong to {@code spec}, and describes the new, uncommitted manifest.
   */
  public static Manifest write(
      Storage storage,
      String path,
      TableMetadata table,
      PartitionSpec spec,
      long snapshotId,
      boolean holdsDeletes,
      List<ManifestEntry> entries) {
    EncodedManifest encoded = encode(path, table, spec, snapshotId, holdsDeletes, entries);
    storage.write(path, encoded.content().array());
    return encoded.manifest();
  }

  /** What {@link #write} would store. */
  public static EncodedManifest encode(
      String path,
      TableMetadata table,
      PartitionSpec spec,
      long snapshotId,
      boolean holdsDeletes,
      List<ManifestEntry> entries) {
    entries.forEach(entry -> check(entry, table.formatVersion(), spec, holdsDeletes));
    ManifestPartitions partitions =
        ManifestPartitions.of(table.partitionType(spec, table.schema()), entries);
    ManifestWriter writer =
        new ManifestWriter(table.formatVersion(), partitions.storedType(), entries);
    byte[] bytes =
        AvroOutput.toFile(
            writer.layout, header(table, spec, holdsDeletes), entries, writer::writeEntry);
    long minSequence =
        entries.stream()
            .filter(ManifestEntry::isLive)
            .mapToLong(ManifestEntry::dataSequenceNumber)
            .filter(sequence -> sequence != ManifestEntry.INHERITED)
            .min()
            .orElse(ManifestEntry.INHERITED);
    Manifest manifest =
        new Manifest(
            path,
            bytes.length,
            spec.id(),
            holdsDeletes,
            ManifestEntry.INHERITED,
            minSequence,
            snapshotId,
            Manifest.Counts.of(entries),
            partitions.summaries(),
            null,
            null,
            List.of());
    return new EncodedManifest(manifest, Bytes.wrap(bytes));
  }

  /** Refuses an entry that would be read back as something else. */
  private static void check(
      ManifestEntry entry, int version, PartitionSpec spec, boolean holdsDeletes) {
    ContentFile file = entry.file();
    boolean fits =
        file.partition().specId() == spec.id()
            && file.isData() != holdsDeletes
            && (file.isData() || version >= (file.isVector() ? 3 : 2))
            && (entry.status() != Status.EXISTING
                || version == 1
                || entry.dataSequenceNumber() != ManifestEntry.INHERITED);
    Preconditions.checkArgument(fits, "%s does not belong in this manifest", entry);
  }

  private static List<String> unknownIn(List<ManifestEntry> entries, boolean ofEntry) {
    return AvroLayout.declarations(
        entries.stream()
            .flatMap(entry -> entry.file().unknownFields().stream())
            .filter(field -> field.ofEntry() == ofEntry));
  }

  private static Map<String, String> header(
      TableMetadata table, PartitionSpec spec, boolean holdsDeletes) {
    Map<String, String> header = new HashMap<>();
    header.put("schema", SchemaJson.write(table.schema()));
    header.put("schema-id", Integer.toString(table.currentSchemaId()));
    header.put(
        "partition-spec",
        Json.writeText(out -> new LayoutJson(UnknownMembers.NONE).writeSpecFields(spec, out)));
    header.put(ManifestLists.SPEC_ID_PROPERTY, Integer.toString(spec.id()));
    if (table.formatVersion() > 1) {
      header.put("content", holdsDeletes ? "deletes" : "data");
    }
    return header;
  }

  private void writeEntry(ManifestEntry entry, AvroOutput out) throws IOException {
    for (SpecField field : entryFields) {
      switch (field) {
        case STATUS -> out.write(field, codeOf(entry.status()));
        case SNAPSHOT_ID -> out.write(field, entry.snapshotId());
        case DATA_SEQUENCE -> out.write(field, unlessInherited(entry.dataSequenceNumber()));
        case FILE_SEQUENCE -> out.write(field, unlessInherited(entry.fileSequenceNumber()));
        default -> writeFile(entry.file(), out);
      }
    }
    out.writeUnknown(layout.outer(), entry.file().unknownFields(), true);
  }

  private void writeFile(ContentFile file, AvroOutput out) throws IOException {
    for (SpecField field : fileFields) {
      if (field == SpecField.PARTITION) {
        writePartition(file.partition(), out);
      } else {
        out.write(field, valueOf(field, file));
      }
    }
    out.writeUnknown(layout.inner(), file.unknownFields(), false);
  }

  private void writePartition(Partition partition, AvroOutput out) throws IOException {
    List<Field> fields = layout.partitionType().fields();
    for (int i = 0; i < fields.size(); i++) {
      Object value = partition.values().get(i);
      out.write(fields.get(i), value == null ? null : Values.promote(value, fields.get(i).type()));
    }
  }

  private static @Nullable Object valueOf(SpecField field, ContentFile file) {
    return switch (field) {
      case CONTENT -> codeOf(file.content());
      case PATH -> file.path();
      case FORMAT -> file.format().name();
      case RECORD_COUNT -> file.recordCount();
      case FILE_SIZE -> file.sizeInBytes();
      case BLOCK_SIZE -> BLOCK_SIZE;
      case COLUMN_SIZES -> byColumn(file, ColumnStats::sizeInBytes);
      case VALUE_COUNTS -> byColumn(file, ColumnStats::valueCount);
      case NULL_COUNTS -> byColumn(file, ColumnStats::nullCount);
      case NAN_COUNTS -> byColumn(file, ColumnStats::nanCount);
      case LOWER_BOUNDS -> byColumn(file, ColumnStats::lower);
      case UPPER_BOUNDS -> byColumn(file, ColumnStats::upper);
      case FILE_KEY -> file.keyMetadata();
      case SPLIT_OFFSETS -> unlessEmpty(file.splitOffsets());
      case EQUALITY_IDS -> unlessEmpty(file.deletes().equalityIds());
      case SORT_ORDER_ID -> file.sortOrderId();
      case FILE_ROW_ID -> file.firstRowId();
      case REFERENCED_FILE -> file.deletes().referencedDataFile();
      case VECTOR_OFFSET -> file.deletes().vectorOffset();
      case VECTOR_LENGTH -> file.deletes().vectorLength();
      default -> throw new AssertionError(field);
    };
  }

  /**
   * One statistic of each column that has it, as a manifest holds them: null where none is kept.
   */
  public static @Nullable Map<Integer, Object> byColumn(
      ContentFile file, Function<ColumnStats, @Nullable Object> statistic) {
    Map<Integer, Object> recorded = Maps.newLinkedHashMapWithExpectedSize(file.stats().size());
    for (Map.Entry<Integer, ColumnStats> column : file.stats().entrySet()) {
      Object value = statistic.apply(column.getValue());
      if (value != null) {
        recorded.put(column.getKey(), value);
      }
    }
    boolean keepsStats =
        file.content() != ContentFile.Content.POSITION_DELETES && !file.stats().isEmpty();
    return recorded.isEmpty() && !keepsStats ? null : recorded;
  }

  /** The spec's code for a status or a kind of content. */
  @SuppressWarnings("EnumOrdinal") // both enums are declared in the order of their codes
  public static int codeOf(Enum<?> constant) {
    return constant.ordinal();
  }

  private static @Nullable Long unlessInherited(@Nullable Long sequence) {
    return sequence == null || sequence == ManifestEntry.INHERITED ? null : sequence;
  }

  private static @Nullable List<?> unlessEmpty(List<?> values) {
    return values.isEmpty() ? null : values;
  }
}
