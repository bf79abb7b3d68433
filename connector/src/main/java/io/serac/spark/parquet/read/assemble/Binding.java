package io.serac.spark.parquet.read.assemble;

import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.spark.parquet.read.file.FileField;
import io.serac.spark.vector.Constants;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a field's values come from.
 *
 * @param source the file's field, or null if every row has the {@code constant}
 * @param children the bindings of its fields; for a variant, of the parts that the file has
 */
public record Binding(
    Field field, @Nullable FileField source, @Nullable Object constant, List<Binding> children) {

  static Binding constant(Field field, @Nullable Object value) {
    List<Binding> inside =
        field.type() instanceof Type.Struct struct
            ? struct.fields().stream()
                .map(inner -> constant(inner, Constants.fieldOf(value, inner)))
                .toList()
            : List.of();
    return new Binding(field, null, value, inside);
  }
}
