package io.serac.spark.erase;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.compat.RowCondition;
import io.serac.spark.convert.FieldReader;
import io.serac.spark.convert.SparkFilters;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.RowFilter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * One meaning of an erasure's condition. Its names are those of the table's present schema. But a
 * column that was dropped is still in files and tags, so a name may also mean such a one.
 *
 * @param columns those that the condition reads
 * @param fieldIds those columns, and the fields of structs that it reads
 * @param dropped those of them that the table no longer has
 */
record Reading(
    RowCondition condition,
    Type.Struct columns,
    RowFilter filter,
    Set<Integer> fieldIds,
    Set<Integer> dropped)
    implements Serializable {

  static List<Reading> allOf(TableMetadata table, String text) {
    Schema present = table.schema();
    Map<Set<Integer>, Reading> byDropped = new LinkedHashMap<>();
    SeracException unknownName = null;
    try {
      byDropped.put(Set.of(), of(present, merge(present.struct(), present.struct()), text));
    } catch (SeracException e) {
      if (e.code() != ErrorCode.COLUMN_NOT_FOUND) {
        throw e;
      }
      unknownName = e;
    }
    table.schemas().values().stream()
        .sorted(Comparator.comparingInt(Schema::id).reversed())
        .filter(old -> old.allFields().stream().anyMatch(each -> present.find(each.id()).isEmpty()))
        .map(old -> merge(present.struct(), old.struct()))
        .distinct()
        .flatMap(columns -> ifValid(present, columns, text))
        .forEach(reading -> byDropped.putIfAbsent(reading.dropped, reading));
    if (byDropped.isEmpty()) {
      throw requireNonNull(unknownName);
    }
    byDropped.values().forEach(reading -> FileSource.checkReadable(reading.columns));
    return List.copyOf(byDropped.values());
  }

  private static Stream<Reading> ifValid(Schema present, Type.Struct columns, String text) {
    try {
      return Stream.of(of(present, columns, text));
    } catch (SeracException e) {
      return Stream.empty(); // it names other columns, or takes this one for another type
    }
  }

  private static Reading of(Schema present, Type.Struct all, String text) {
    RowCondition.Resolved resolved = RowCondition.resolve(SparkTypes.toSpark(all), text);
    Schema schema = new Schema(0, all, Set.of());
    Filter filter =
        SparkFilters.bind(
                schema,
                resolved
                    .pushed()
                    .toArray(org.apache.spark.sql.connector.expressions.filter.Predicate[]::new))
            .filter();
    Set<Integer> ids = resolved.fields().stream().map(path -> idAt(all, path)).collect(toSet());
    return new Reading(
        resolved.condition(),
        new Type.Struct(resolved.columns().stream().map(all.fields()::get).toList()),
        RowFilter.of(schema, filter),
        ids,
        ids.stream().filter(id -> present.find(id).isEmpty()).collect(toSet()));
  }

  private static int idAt(Type parent, List<Integer> ordinals) {
    Field field = parent.fields().get(ordinals.get(0));
    return ordinals.size() == 1
        ? field.id()
        : idAt(field.type(), ordinals.subList(1, ordinals.size()));
  }

  /**
   * The present fields, and in place of any of their names, the old ones that were dropped. All are
   * optional, since a delete file may store only some.
   */
  private static Type.Struct merge(Type present, Type old) {
    Map<Integer, Field> oldById = new LinkedHashMap<>(Maps.uniqueIndex(old.fields(), Field::id));
    List<Field> fields = new ArrayList<>();
    for (Field field : present.fields()) {
      Type before = requireNonNullElse(oldById.remove(field.id()), field).type();
      fields.add(optional(field, before));
    }
    for (Field gone : oldById.values()) {
      fields.removeIf(field -> field.name().equalsIgnoreCase(gone.name()));
      fields.add(optional(gone, gone.type()).withDefaults(null, null));
    }
    return new Type.Struct(fields);
  }

  private static Field optional(Field field, Type before) {
    Type type = field.type();
    return field
        .withRequired(false)
        .withType(type instanceof Type.Struct ? merge(type, before) : type);
  }

  /** Whether it decides the rows of a ref with this schema. Others only lose the column. */
  boolean appliesUnder(Schema schema) {
    return dropped.isEmpty() || dropped.stream().anyMatch(id -> schema.find(id).isPresent());
  }

  /** Tests rows of {@link #columns}. Files written after a drop have no value there to match. */
  Predicate<InternalRow> newTest() {
    Function<InternalRow, Boolean> test = condition.newTest();
    if (dropped.isEmpty()) {
      return test::apply;
    }
    List<FieldReader> readers = dropped.stream().map(id -> new FieldReader(columns, id)).toList();
    return row -> readers.stream().anyMatch(reader -> reader.read(row) != null) && test.apply(row);
  }
}
