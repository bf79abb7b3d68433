package io.serac.spark.read;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.types.StructType;

/** A result that the driver already has. */
public record LocalRows(String description, StructType readSchema, List<InternalRow> result)
    implements LocalScan {
  @Override
  public InternalRow[] rows() {
    return result.toArray(InternalRow[]::new);
  }
}
