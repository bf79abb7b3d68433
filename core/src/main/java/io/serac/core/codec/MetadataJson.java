package io.serac.core.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.PartitionStatisticsFile;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.SortOrder;
import io.serac.core.metadata.StatisticsFile;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.TableMetadata.MetadataLogEntry;
import io.serac.core.metadata.TableMetadata.SnapshotLogEntry;
import io.serac.core.storage.Storage;
import io.serac.core.type.Schema;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Table metadata files, of every format version. */
public final class MetadataJson {
  private static final String TABLE = "table";

  private final UnknownMembers unknown;
  private final LayoutJson layout;
  private final SnapshotJson snapshots;
  private final StatisticsJson statistics;

  private MetadataJson(Map<String, String> unknownFields) {
    unknown = new UnknownMembers(unknownFields);
    layout = new LayoutJson(unknown);
    snapshots = new SnapshotJson(unknown);
    statistics = new StatisticsJson(unknown);
  }

  public static TableMetadata read(Storage storage, String path) {
    return parse(path, storage.read(path, Storage.UNKNOWN_LENGTH));
  }

  /** Reads the content of the file at {@code path}, compressed or not. */
  public static TableMetadata parse(String path, byte[] content) {
    return read(Json.parse(Json.Source.file(path), content));
  }

  static TableMetadata read(Json json) {
    return new MetadataJson(new HashMap<>()).readTable(json);
  }

  public static byte[] write(TableMetadata table, boolean gzip) {
    byte[] json = Json.write(out -> new MetadataJson(table.unknownFields()).writeTable(table, out));
    return gzip ? Gzip.compress(json) : json;
  }

  static int takeFormatVersion(Json document, int latest) {
    Json json = document.take("format-version");
    if (json.asInt() < 1) {
      throw json.fault("is not positive");
    } else if (json.asInt() > latest) {
      throw ErrorCode.UNSUPPORTED_FORMAT_VERSION.error(
          "%s has format version %d, and this release of Serac reads up to %d. Use a newer one.",
          json.sourceName(), json.asInt(), latest);
    }
    return json.asInt();
  }

  static SeracException encrypted(Json json) {
    return ErrorCode.ENCRYPTED_TABLE.error(
        "%s belongs to an encrypted table, which Serac cannot read or write. Use an engine that has its keys.",
        json.sourceName());
  }

  private TableMetadata readTable(Json json) {
    int version = takeFormatVersion(json, TableMetadata.LATEST_FORMAT_VERSION);
    Map<String, String> properties = json.take("properties").asTexts();
    if (properties.containsKey("encryption.key-id")
        || !json.take("encryption-keys").each(key -> key).isEmpty()) {
      throw encrypted(json);
    }
    Choice<Schema> schemas = readSchemas(json, version);
    Choice<PartitionSpec> specs = readSpecs(json, version);
    Choice<SortOrder> orders = readOrders(json);
    Json snapshotList = json.take("snapshots");
    Map<Long, Snapshot> byId =
        index(snapshotList, snapshotList.each(snapshots::read), Snapshot::id);
    Json uuid = json.take("table-uuid");
    Json sequence = json.take("last-sequence-number");
    Json nextRowId = json.take("next-row-id");
    TableMetadata table =
        new TableMetadata(
            json.sourceName(),
            version,
            version == 1 ? uuid.orNull(Json::asText) : uuid.asText(),
            json.take("location").asText(),
            version == 1 ? 0 : sequence.asLong(),
            json.take("last-updated-ms").asLong(),
            json.take("last-column-id").asInt(),
            schemas.byId(),
            schemas.chosenId(),
            specs.byId(),
            specs.chosenId(),
            json.take("last-partition-id")
                .optional(Json::asInt)
                .orElseGet(() -> highestPartitionId(specs)),
            orders.byId(),
            orders.chosenId(),
            properties,
            byId,
            snapshots.readRefs(json, byId.keySet()),
            json.take("snapshot-log").each(MetadataJson::readSnapshotLogEntry),
            json.take("metadata-log").each(MetadataJson::readMetadataLogEntry),
            version < 3 ? 0 : nextRowId.asLong(),
            bySnapshot(json.take("statistics").each(statistics::read), StatisticsFile::snapshotId),
            bySnapshot(
                json.take("partition-statistics").each(statistics::readPartitions),
                PartitionStatisticsFile::snapshotId),
            Collections.unmodifiableMap(unknown.byOwner()));
    unknown.keep(TABLE, json);
    unknown.noteSchemas(schemas.chosenId(), Collections.max(schemas.byId().keySet()));
    return table;
  }

  /** A table's schemas, specs or sort orders, and the one in use. */
  private record Choice<T>(Map<Integer, T> byId, int chosenId) {
    static <T> Choice<T> only(int id, T item) {
      return new Choice<>(Map.of(id, item), id);
    }

    static <T> Choice<T> read(
        Json list, Json chosen, Function<Json, T> read, Function<T, Integer> id) {
      Map<Integer, T> byId = index(list, list.elements().stream().map(read).toList(), id);
      if (!byId.containsKey(chosen.asInt())) {
        throw chosen.fault("names none of the " + list);
      }
      return new Choice<>(byId, chosen.asInt());
    }
  }

  private Choice<Schema> readSchemas(Json table, int version) {
    Json legacy = table.take("schema");
    Json list = table.take("schemas");
    Json chosen = table.take("current-schema-id");
    if (version == 1 && (list.isAbsent() || chosen.isAbsent())) {
      Schema schema = SchemaJson.read(legacy, unknown);
      return Choice.only(schema.id(), schema);
    }
    return Choice.read(list, chosen, json -> SchemaJson.read(json, unknown), Schema::id);
  }

  private Choice<PartitionSpec> readSpecs(Json table, int version) {
    Json legacy = table.take("partition-spec");
    Json list = table.take("partition-specs");
    Json chosen = table.take("default-spec-id");
    return version == 1 && list.isAbsent()
        ? Choice.only(0, layout.readSpecFields(0, legacy))
        : Choice.read(list, chosen, layout::readSpec, PartitionSpec::id);
  }

  private Choice<SortOrder> readOrders(Json table) {
    Json list = table.take("sort-orders");
    Json chosen = table.take("default-sort-order-id");
    return list.each(order -> order).isEmpty()
        ? Choice.only(0, SortOrder.UNSORTED)
        : Choice.read(list, chosen, layout::readOrder, SortOrder::id);
  }

  private static int highestPartitionId(Choice<PartitionSpec> specs) {
    return specs.byId().values().stream()
        .flatMap(spec -> spec.fields().stream())
        .mapToInt(PartitionField::id)
        .max()
        .orElse(PartitionSpec.FIRST_FIELD_ID - 1);
  }

  private static SnapshotLogEntry readSnapshotLogEntry(Json json) {
    return new SnapshotLogEntry(
        json.take("timestamp-ms").asLong(), json.take("snapshot-id").asLong());
  }

  private static MetadataLogEntry readMetadataLogEntry(Json json) {
    return new MetadataLogEntry(
        json.take("timestamp-ms").asLong(), json.take("metadata-file").asText());
  }

  static <K, T> Map<K, T> index(Json list, List<T> items, Function<T, K> id) {
    Map<K, T> byId = new LinkedHashMap<>();
    for (T item : items) {
      if (byId.put(id.apply(item), item) != null) {
        throw list.fault("has the id " + id.apply(item) + " twice");
      }
    }
    return Collections.unmodifiableMap(byId);
  }

  /**
   * Statistics are only hints, so two files for one snapshot are no fault: the later one counts.
   */
  private static <T> Map<Long, T> bySnapshot(List<T> files, Function<T, Long> snapshotId) {
    Map<Long, T> byId = new LinkedHashMap<>();
    files.forEach(file -> byId.put(snapshotId.apply(file), file));
    return Collections.unmodifiableMap(byId);
  }

  private void writeTable(TableMetadata table, JsonGenerator out) throws IOException {
    int version = table.formatVersion();
    out.writeStartObject();
    out.writeNumberField("format-version", version);
    if (table.uuid() != null) {
      out.writeStringField("table-uuid", table.uuid());
    }
    out.writeStringField("location", table.location());
    Json.writeIfSet(out, "last-sequence-number", version > 1 ? table.lastSequenceNumber() : null);
    out.writeNumberField("last-updated-ms", table.lastUpdatedMillis());
    out.writeNumberField("last-column-id", table.lastColumnId());
    if (version == 1) {
      out.writeFieldName("schema");
      SchemaJson.write(table.schema(), unknown, out);
      out.writeFieldName("partition-spec");
      layout.writeSpecFields(table.spec(), out);
    }
    out.writeNumberField("current-schema-id", table.currentSchemaId());
    writeList(
        out, "schemas", table.schemas().values(), schema -> SchemaJson.write(schema, unknown, out));
    out.writeNumberField("default-spec-id", table.defaultSpecId());
    writeList(out, "partition-specs", table.specs().values(), spec -> layout.writeSpec(spec, out));
    out.writeNumberField("last-partition-id", table.lastPartitionId());
    out.writeNumberField("default-sort-order-id", table.defaultSortOrderId());
    writeList(
        out, "sort-orders", table.sortOrders().values(), order -> layout.writeOrder(order, out));
    Json.writeTexts(out, "properties", table.properties());
    Json.writeIfSet(out, "next-row-id", version >= 3 ? table.nextRowId() : null);
    snapshots.writeRefs(table, out);
    writeList(
        out, "snapshots", table.snapshots().values(), each -> snapshots.write(each, version, out));
    writeList(out, "statistics", table.statistics().values(), file -> statistics.write(file, out));
    writeList(
        out,
        "partition-statistics",
        table.partitionStatistics().values(),
        file -> statistics.writePartitions(file, out));
    writeLogs(table, out);
    unknown.endObject(TABLE, out);
  }

  private static void writeLogs(TableMetadata table, JsonGenerator out) throws IOException {
    writeList(
        out,
        "snapshot-log",
        table.snapshotLog(),
        entry -> {
          out.writeStartObject();
          out.writeNumberField("timestamp-ms", entry.timestampMillis());
          out.writeNumberField("snapshot-id", entry.snapshotId());
          out.writeEndObject();
        });
    writeList(
        out,
        "metadata-log",
        table.metadataLog(),
        entry -> {
          out.writeStartObject();
          out.writeNumberField("timestamp-ms", entry.timestampMillis());
          out.writeStringField("metadata-file", entry.file());
          out.writeEndObject();
        });
  }

  interface ItemWriter<T> {
    void write(T item) throws IOException;
  }

  static <T> void writeList(
      JsonGenerator out, String name, Collection<T> items, ItemWriter<T> writer)
      throws IOException {
    out.writeArrayFieldStart(name);
    for (T item : items) {
      writer.write(item);
    }
    out.writeEndArray();
  }
}
