package io.serac.core.scan;

import com.google.common.collect.Lists;
import io.serac.core.define.TableDefinition;
import io.serac.core.metadata.ColumnStats;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.MetricsModes;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.toy.Client;
import io.serac.core.toy.EdgyValues;
import io.serac.core.toy.Listings;
import io.serac.core.toy.Measurements;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.transform.Temporal;
import io.serac.core.transform.Transform;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.type.Type.Simple;
import io.serac.core.type.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A committed table of two random columns, whose spec changes and whose types may widen between
 * commits. Its data files exist only as lists of rows.
 */
final class RandomTable {
  private static final List<Transform> TRANSFORMS =
      Stream.of(
              "identity",
              "void",
              "bucket[3]",
              "truncate[1]",
              "truncate[2]",
              "truncate[10]",
              "year",
              "month",
              "day",
              "hour")
          .map(Transform::parse)
          .toList();
  private static final List<Type> WIDER =
      List.of(
          Simple.LONG,
          Simple.DOUBLE,
          Simple.TIMESTAMP,
          Simple.TIMESTAMP_NS,
          new Type.Decimal(20, 2));

  final Client client = Client.of(new MemoryStorage());

  /** The rows of each file, in the table's last types. */
  final Map<String, List<List<@Nullable Object>>> rowsByPath = new LinkedHashMap<>();

  final TableMetadata metadata;
  private final EdgyValues random;
  private final List<Field> last;

  RandomTable(EdgyValues random) {
    this.random = random;
    List<Field> first = List.of(column(1), column(2));
    last = first.stream().map(this::widened).toList();
    client.create(
        new TableDefinition(new Type.Struct(first), List.of(), Map.of("format-version", "3")));
    append(changeSpec(1));
    client.update(
        new Update.AddSchema(new Schema(1, new Type.Struct(last), Set.of())),
        new Update.SetCurrentSchema(1));
    append(client.load());
    metadata = append(changeSpec(2));
  }

  private Field column(int id) {
    Type tricky = random.any(List.of(Simple.INT, Simple.STRING, Simple.FLOAT));
    return Field.optional(
        id, "c" + id, random.below(3) == 0 ? tricky : random.any(EdgyValues.TYPES));
  }

  private Field widened(Field field) {
    List<Type> types = Lists.newArrayList(field.type());
    WIDER.stream().filter(wider -> field.type().promotesTo(wider, 3)).forEach(types::add);
    return field.withType(random.any(types));
  }

  private TableMetadata changeSpec(int id) {
    TableMetadata table = client.load();
    List<PartitionField> fields = new ArrayList<>();
    for (int count = random.below(4); fields.size() < count; ) {
      Field source = random.any(table.schema().columns());
      Transform transform = random.any(TRANSFORMS);
      boolean becomesInstant =
          source.type() == Simple.DATE && last.get(source.id() - 1).type() != Simple.DATE;
      if (transform.accepts(source.type()) && (!becomesInstant || transform instanceof Temporal)) {
        int fieldId = table.lastPartitionId() + 1 + fields.size();
        fields.add(new PartitionField(fieldId, "p" + fieldId, source.id(), transform));
      }
    }
    return client.update(
        new Update.AddSpec(new PartitionSpec(id, fields)), new Update.SetDefaultSpec(id));
  }

  private TableMetadata append(TableMetadata table) {
    List<ContentFile> files = new ArrayList<>();
    for (int batch = random.below(3); batch >= 0; batch--) {
      Map<Partition, List<List<@Nullable Object>>> byPartition = new LinkedHashMap<>();
      for (int count = random.below(5); count >= 0; count--) {
        List<Object> row =
            table.schema().columns().stream()
                .map(field -> random.below(8) == 0 ? null : random.of(field.type()))
                .toList();
        byPartition.computeIfAbsent(partitionOf(table, row), absent -> new ArrayList<>()).add(row);
      }
      byPartition.forEach(
          (partition, rows) -> files.add(describe(table.schema(), partition, rows)));
    }
    return client.commit(table, client.append(table, files));
  }

  private static Partition partitionOf(TableMetadata table, List<@Nullable Object> row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (PartitionField field : table.spec().fields()) {
      Object value = row.get(field.sourceId() - 1);
      Type source = table.schema().field(field.sourceId()).type();
      values.add(value == null ? null : field.transform().apply(source, value));
    }
    return new Partition(table.defaultSpecId(), values);
  }

  private ContentFile describe(
      Schema schema, Partition partition, List<List<@Nullable Object>> rows) {
    Map<Integer, ColumnStats> stats = new TreeMap<>();
    for (Field field : schema.columns()) {
      ColumnStats full =
          Measurements.of(field.type(), Lists.transform(rows, row -> row.get(field.id() - 1)));
      stats.put(
          field.id(),
          new ColumnStats(
              null,
              mostly(full.valueCount()),
              mostly(full.nullCount()),
              mostly(full.nanCount()),
              mostly(full.lower()),
              mostly(full.upper())));
    }
    String mode =
        random.any(List.of("none", "counts", "truncate(1)", "truncate(2)", "full", "full"));
    MetricsModes modes =
        MetricsModes.of(schema, Map.of(MetricsModes.DEFAULT.key(), mode), Set.of());
    String path = client.newPath();
    rowsByPath.put(path, rows.stream().map(this::promoted).toList());
    return Listings.data(path, partition, rows.size(), modes.apply(stats));
  }

  private <T> @Nullable T mostly(@Nullable T statistic) {
    return random.below(10) == 0 ? null : statistic;
  }

  private List<@Nullable Object> promoted(List<@Nullable Object> row) {
    return IntStream.range(0, row.size())
        .mapToObj(i -> row.get(i) == null ? null : Values.promote(row.get(i), last.get(i).type()))
        .toList();
  }
}
