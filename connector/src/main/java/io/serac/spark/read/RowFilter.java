package io.serac.spark.read;

import io.serac.core.filter.Filter;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.io.Serializable;

/** A filter, with the columns that a file reader needs to apply it. */
public record RowFilter(Filter filter, Type.Struct columns) implements Serializable {
  public static final RowFilter NONE = new RowFilter(Filter.allRows(), Type.Struct.of());

  public static RowFilter of(Schema schema, Filter filter) {
    return new RowFilter(filter, schema.select(filter.fieldIds()));
  }
}
