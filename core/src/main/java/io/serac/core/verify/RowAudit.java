package io.serac.core.verify;

import static java.util.Objects.requireNonNull;

import io.serac.core.filter.Condition;
import io.serac.core.filter.Match;
import io.serac.core.filter.Projection;
import io.serac.core.filter.ValueRange;
import io.serac.core.metadata.ColumnStats;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.transform.Transform;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Holds the rows of one file against what its manifest says of them. */
final class RowAudit {
  private final ContentFile file;
  private final PartitionSpec spec;
  private final Schema schema;
  private final long snapshotId;
  private final List<Column> columns = new ArrayList<>();
  private final Map<String, Fault.Kind> findings = new LinkedHashMap<>();
  private long rows;

  RowAudit(ContentFile file, PartitionSpec spec, Schema schema, long snapshotId) {
    this.file = file;
    this.spec = spec;
    this.schema = schema;
    this.snapshotId = snapshotId;
    for (Field field : schema.allFields()) {
      if (field.type().isOrdered() && !schema.isRepeated(field.id())) {
        Column column = new Column(field);
        if (file.stats().containsKey(field.id()) || !column.partitionFields.isEmpty()) {
          columns.add(column);
        }
      }
    }
  }

  List<Fault> run(RowSource source) {
    source.read(
        file,
        schema.struct(),
        columns.stream().map(column -> column.field.id()).toList(),
        values -> {
          rows++;
          for (int i = 0; i < columns.size(); i++) {
            columns.get(i).add(values.get(i));
          }
        });
    // Early imports of Avro files recorded -1.
    if (file.recordCount() >= 0 && rows != file.recordCount()) {
      findings.put(
          "It has " + rows + " rows, but its manifest says " + file.recordCount() + ".",
          Fault.Kind.WRONG_ROW_COUNT);
    }
    columns.forEach(Column::finish);
    return findings.entrySet().stream()
        .map(found -> new Fault(found.getValue(), file.path(), snapshotId, found.getKey()))
        .toList();
  }

  private final class Column {
    private final Field field;
    private final ValueRange range;
    private final List<Integer> partitionFields;
    private long nulls;
    private long nans;
    private long unadmitted;
    private long misplaced;

    Column(Field field) {
      this.field = field;
      range = file.range(field.id(), field.type());
      // A delete file need not store the columns of its partition.
      partitionFields =
          IntStream.range(0, file.isData() ? spec.fields().size() : 0)
              .filter(i -> spec.fields().get(i).sourceId() == field.id())
              .filter(i -> isComputable(spec.fields().get(i), field.type()))
              .boxed()
              .toList();
    }

    private static boolean isComputable(PartitionField part, Type source) {
      return !part.isDropped()
          && !(part.transform() instanceof Transform.Unknown)
          && part.transform().accepts(source);
    }

    void add(@Nullable Object value) {
      nulls += value == null ? 1 : 0;
      nans += Values.isNaN(value) ? 1 : 0;
      unadmitted += range.admits(value) ? 0 : 1;
      for (int position : partitionFields) {
        if (!belongs(value, position)) {
          misplaced++;
          break;
        }
      }
    }

    private boolean belongs(@Nullable Object value, int position) {
      Object stored = file.partition().values().get(position);
      if (value == null || stored == null) {
        return value == null && stored == null;
      }
      Type type = field.type();
      Transform transform = spec.fields().get(position).transform();
      Object recorded = Values.promote(stored, transform.resultType(type));
      if (Values.compare(requireNonNull(transform.apply(type, value)), recorded) == 0) {
        return true;
      }
      // A column may have been narrower when the file was written, which scans allow for.
      Field target = Field.optional(0, "", transform.resultType(type));
      return Projection.inclusive(type, Condition.equalTo(value), transform, target)
              .match(predicate -> predicate.condition().match(ValueRange.only(recorded)))
          != Match.NONE;
    }

    void finish() {
      String name = schema.nameOf(field.id());
      if (misplaced > 0) {
        findings.put(
            "By column " + name + ", " + misplaced + " of its rows belong in another partition.",
            Fault.Kind.WRONG_PARTITION);
      }
      if (unadmitted > 0) {
        findings.put(
            "The statistics of column " + name + " rule out " + unadmitted + " of its values.",
            Fault.Kind.WRONG_STATISTICS);
        return;
      }
      ColumnStats stats = file.stats().get(field.id());
      // Writers count the values under a null struct in different ways.
      if (stats != null && schema.pathTo(field.id()).size() == 1) {
        compare(name, "values", rows, stats.valueCount());
        compare(name, "nulls", nulls, stats.nullCount());
        compare(name, "NaNs", nans, stats.nanCount());
      }
    }

    private void compare(String name, String what, long counted, @Nullable Long recorded) {
      if (recorded != null && recorded != counted) {
        findings.put(
            "Column %s has %s %s, but its manifest says %s."
                .formatted(name, counted, what, recorded),
            Fault.Kind.WRONG_STATISTICS);
      }
    }
  }
}
