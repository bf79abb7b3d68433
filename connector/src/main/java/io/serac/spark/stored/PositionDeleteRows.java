package io.serac.spark.stored;

import io.serac.core.metadata.Positions;
import io.serac.core.type.Field;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Type;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/** The rows of a position delete file. */
public final class PositionDeleteRows {
  public static final Type.Struct COLUMNS =
      Type.Struct.of(ReservedFields.DELETED_PATH, ReservedFields.DELETED_POSITION);

  private PositionDeleteRows() {}

  /** The column in which other writers may repeat a deleted row, under the spec's id. */
  public static Field repeatedRow(Type.Struct type) {
    return Field.optional(2147483544, "row", type);
  }

  /** Writes the {@link #COLUMNS} for one data file. */
  public static void write(FileWriter writer, UTF8String dataFile, Positions positions) {
    GenericInternalRow row = new GenericInternalRow(new Object[] {dataFile, 0L});
    positions.forEach(
        position -> {
          row.setLong(1, position);
          writer.write(row);
        });
  }
}
