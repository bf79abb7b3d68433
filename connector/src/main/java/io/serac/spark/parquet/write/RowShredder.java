package io.serac.spark.parquet.write;

import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Takes whole rows apart, each field by the quickest way. Its methods return about the bytes. */
final class RowShredder {
  private final List<Shredder> fields;
  private final PlainFields plain = new PlainFields();
  private final List<Shredder> handedOver = new ArrayList<>();
  private final List<Shredder> others = new ArrayList<>();

  RowShredder(Type.Struct schema, List<PendingPage> columns) {
    fields = Shredder.forFields(schema, columns);
    fields.forEach(field -> (field.handOverTo(plain) ? handedOver : others).add(field));
  }

  long add(InternalRow row) {
    if (!(row instanceof UnsafeRow unsafe)) {
      return add(row, fields);
    }
    long bytes = plain.copy(unsafe) + add(row, others);
    if (unsafe.anyNull()) {
      for (Shredder field : handedOver) {
        bytes += field.addIfNull(row);
      }
    }
    return bytes;
  }

  private static long add(InternalRow row, List<Shredder> fields) {
    long bytes = 0;
    for (Shredder field : fields) {
      bytes += field.add(row);
    }
    return bytes;
  }

  /** Adds some of a batch's rows, a column at a time. */
  long add(ColumnarBatch batch, int from, int to) {
    long bytes = 0;
    for (Shredder field : fields) {
      bytes += field.add(batch, from, to);
    }
    return bytes;
  }
}
