package io.serac.spark.inspect;

import static java.util.Objects.requireNonNull;

import io.serac.core.type.Type;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.convert.SparkValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A column of a metadata table, whose rows are made from values of type {@code R}.
 *
 * @param value gives what Spark's rows hold
 * @param parts a struct's fields, if each can be computed without the others
 * @param statsFields the table's fields whose statistics it shows
 */
record ViewColumn<R>(
    StructField field,
    Function<R, @Nullable Object> value,
    List<ViewColumn<R>> parts,
    IntPredicate statsFields) {
  /** A column whose values are strings, or as {@code Values} holds them. */
  static <R> ViewColumn<R> optional(String name, Type type, Function<R, @Nullable Object> value) {
    return raw(
        name,
        type,
        source -> {
          Object result = value.apply(source);
          return result instanceof String text
              ? UTF8String.fromString(text)
              : SparkValues.toSpark(type, result);
        });
  }

  static <R> ViewColumn<R> required(String name, Type type, Function<R, @Nullable Object> value) {
    return ViewColumn.optional(name, type, value).notNull();
  }

  /** An optional column whose values are already Spark's. */
  static <R> ViewColumn<R> raw(String name, Type type, Function<R, @Nullable Object> value) {
    return new ViewColumn<>(
        DataTypes.createStructField(name, SparkTypes.toSpark(type), true),
        value,
        List.of(),
        id -> false);
  }

  static <R> ViewColumn<R> struct(String name, List<ViewColumn<R>> parts) {
    return new ViewColumn<>(
        DataTypes.createStructField(name, schemaOf(parts), true),
        source -> rowOf(parts, source),
        parts,
        id -> parts.stream().anyMatch(part -> part.statsFields.test(id)));
  }

  static <R> StructType schemaOf(List<ViewColumn<R>> columns) {
    return DataTypes.createStructType(columns.stream().map(ViewColumn::field).toList());
  }

  static <R> InternalRow rowOf(List<ViewColumn<R>> columns, R source) {
    @Nullable Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = columns.get(i).value.apply(source);
    }
    return new GenericInternalRow(values);
  }

  /** The columns that Spark asks for, each with only the parts that it asks for. */
  static <R> List<ViewColumn<R>> select(List<ViewColumn<R>> columns, StructType wanted) {
    Map<String, ViewColumn<R>> byName = new HashMap<>();
    columns.forEach(column -> byName.putIfAbsent(column.field.name(), column));
    return Stream.of(wanted.fields())
        .map(field -> requireNonNull(byName.get(field.name())).prunedTo(field))
        .toList();
  }

  private ViewColumn<R> prunedTo(StructField wanted) {
    if (parts.isEmpty()) {
      return this;
    }
    ViewColumn<R> pruned = struct(field.name(), select(parts, (StructType) wanted.dataType()));
    return field.nullable() ? pruned : pruned.notNull();
  }

  ViewColumn<R> notNull() {
    return new ViewColumn<>(
        DataTypes.createStructField(field.name(), field.dataType(), false),
        value,
        parts,
        statsFields);
  }

  ViewColumn<R> showingStatsOf(IntPredicate fields) {
    return new ViewColumn<>(field, value, parts, fields);
  }
}
