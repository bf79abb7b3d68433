package io.serac.spark.read;

import com.google.common.collect.Lists;
import io.serac.core.type.Field;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.source.LoadedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The hidden columns that say where a row is stored and where it came from. */
public final class MetadataColumns {
  private MetadataColumns() {}

  private record Hidden(String name, DataType dataType, boolean isNullable)
      implements MetadataColumn {}

  public static List<Field> fields(LoadedTable table) {
    Type.Struct partition = table.metadata().unifiedPartitionType(table.schema());
    List<Field> fields =
        Lists.newArrayList(
            ReservedFields.SPEC_ID,
            Field.optional(ReservedFields.PARTITION_ID, ReservedFields.PARTITION_NAME, partition),
            ReservedFields.FILE,
            ReservedFields.POSITION,
            ReservedFields.DELETED);
    if (table.metadata().formatVersion() >= 3) {
      fields.addAll(List.of(ReservedFields.ROW_ID, ReservedFields.LAST_UPDATED));
    }
    return fields;
  }

  public static MetadataColumn[] of(LoadedTable table) {
    return fields(table).stream()
        .map(field -> new Hidden(field.name(), SparkTypes.toSpark(field.type()), !field.required()))
        .toArray(MetadataColumn[]::new);
  }

  /** The table's fields, and hidden ones, that Spark's pruned schema names, in its order. */
  public static Type.Struct project(LoadedTable table, StructType wanted) {
    List<Field> all = new ArrayList<>(table.schema().columns());
    all.addAll(fields(table));
    return (Type.Struct) prune(new Type.Struct(all), wanted);
  }

  private static Type prune(Type type, DataType wanted) {
    List<Field> fields = type.fields();
    if (wanted instanceof StructType struct) {
      Map<String, Field> byName = new HashMap<>();
      fields.forEach(field -> byName.putIfAbsent(field.name(), field));
      List<Field> kept = new ArrayList<>();
      for (StructField part : struct.fields()) {
        Field field = byName.get(part.name());
        kept.add(
            prune(
                field != null ? field : Schema.child(type, part.name(), false).orElseThrow(),
                part.dataType()));
      }
      return type.withFields(kept);
    } else if (wanted instanceof ArrayType array) {
      return type.withFields(List.of(prune(fields.get(0), array.elementType())));
    } else if (wanted instanceof MapType map) {
      return type.withFields(
          List.of(prune(fields.get(0), map.keyType()), prune(fields.get(1), map.valueType())));
    }
    return type;
  }

  private static Field prune(Field field, DataType wanted) {
    return field.withType(prune(field.type(), wanted));
  }
}
