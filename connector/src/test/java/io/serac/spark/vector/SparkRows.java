package io.serac.spark.vector;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.convert.SparkValues;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;

/**
 * Copies what Spark sees into {@link Values}' forms, through the getters that Spark itself uses.
 */
public final class SparkRows {
  private SparkRows() {}

  public static List<Map<Integer, Object>> readAll(BatchReader reader, Type.Struct projection) {
    List<Map<Integer, Object>> rows = new ArrayList<>();
    while (reader.next()) {
      assertThat(reader.batch().numRows()).isPositive();
      reader.batch().rowIterator().forEachRemaining(row -> rows.add(toValues(projection, row)));
      reader.batch().closeIfFreeable();
    }
    return rows;
  }

  /** Looks at every value of the first rows, and keeps none. */
  public static void visit(BatchReader reader, Type.Struct projection, int mostRows) {
    for (int rows = 0; rows < mostRows && reader.next(); rows += reader.batch().numRows()) {
      reader.batch().rowIterator().forEachRemaining(row -> toValues(projection, row));
    }
  }

  public static List<Map<Integer, Object>> collect(Dataset<Row> query, Type.Struct columns) {
    return Arrays.stream(query.queryExecution().executedPlan().executeCollect())
        .map(row -> toValues(columns, row))
        .toList();
  }

  public static Map<Integer, Object> toValues(Type struct, InternalRow row) {
    Map<Integer, Object> byId = new LinkedHashMap<>();
    for (int i = 0; i < struct.fields().size(); i++) {
      Field field = struct.fields().get(i);
      byId.put(field.id(), toValue(field.type(), row, i));
    }
    return byId;
  }

  private static Object toValue(Type type, SpecializedGetters from, int index) {
    if (from.isNullAt(index)) {
      return null;
    }
    return switch (type.kind()) {
      case STRUCT -> toValues(type, from.getStruct(index, type.fields().size()));
      case LIST -> toList(type.fields().get(0), from.getArray(index));
      case MAP -> toMap(type, from.getMap(index));
      case VARIANT -> from.getVariant(index).toJson(ZoneOffset.UTC);
      default -> SparkValues.fromSpark(type, from.get(index, SparkTypes.toSpark(type)));
    };
  }

  private static List<Object> toList(Field element, ArrayData array) {
    return IntStream.range(0, array.numElements())
        .mapToObj(i -> toValue(element.type(), array, i))
        .toList();
  }

  private static Map<Object, Object> toMap(Type type, MapData data) {
    List<Object> keys = toList(type.fields().get(0), data.keyArray());
    List<Object> values = toList(type.fields().get(1), data.valueArray());
    Map<Object, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      map.put(keys.get(i), values.get(i));
    }
    return map;
  }
}
