package io.serac.spark.orc;

import io.serac.spark.stored.RowEncoder;
import io.serac.spark.stored.WrittenField;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.OrcFile;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.impl.writer.WriterEncryptionVariant;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.unsafe.types.VariantVal;

/** Copies Spark's rows into ORC's vectors, and hands them to its writer a batch at a time. */
final class OrcEncoder implements RowEncoder {
  private static final int BATCH_ROWS = 1024;
  private static final long BATCH_BYTES = 4 << 20;

  /** About the size of a column's empty vector and encoders. */
  private static final int VECTOR_BYTES = 32 << 10;

  private final WrittenField columns;
  private final TypeDescription schema;
  private final FSDataOutputStream out;
  private final Writer writer;
  private final VectorizedRowBatch batch;

  /** The size of the values before encoding: all so far, and as of the last batch and stripe. */
  private long plainBytes;

  private long plainBytesInBatches;
  private long plainBytesInStripes;

  /** The bytes in the file for each plain byte. It is a guess until a stripe is written. */
  private double ratio = 0.3;

  /** What ORC's writer held after the last batch. */
  private long stripeMemory;

  OrcEncoder(WrittenField columns, OutputStream stream, OrcFile.WriterOptions options)
      throws IOException {
    this.columns = columns;
    schema = OrcTypes.toOrc(columns);
    batch = schema.createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, BATCH_ROWS);
    out = new FSDataOutputStream(stream, null);
    options.setSchema(schema);
    options.physicalWriter(new PhysicalFsWriter(out, options, new WriterEncryptionVariant[0]));
    // The path only tells this writer from the others with which it shares a memory budget.
    writer = new WriterImpl(null, new Path(UUID.randomUUID().toString()), options);
  }

  @Override
  public void add(InternalRow row) throws IOException {
    setFields(columns, row, batch.cols, batch.size);
    batch.size++;
    if (batch.size == BATCH_ROWS || plainBytes - plainBytesInBatches >= BATCH_BYTES) {
      flush();
    }
  }

  private void flush() throws IOException {
    long before = out.getPos();
    try {
      writer.addRowBatch(batch);
    } finally {
      batch.reset();
    }
    plainBytesInBatches = plainBytes;
    stripeMemory = writer.estimateMemory();
    if (out.getPos() > before) {
      plainBytesInStripes = plainBytes;
      ratio = (double) out.getPos() / Math.max(1, plainBytes);
    }
  }

  private void setFields(WrittenField struct, InternalRow row, ColumnVector[] vectors, int at) {
    for (int i = 0; i < vectors.length; i++) {
      WrittenField field = struct.children().get(i);
      set(field, row, field.ordinal(), vectors[i], at);
    }
  }

  private void set(
      WrittenField field, SpecializedGetters from, int index, ColumnVector to, int at) {
    to.isNull[at] = !field.isPresent(from, index);
    if (to.isNull[at]) {
      to.noNulls = false;
      return;
    }
    plainBytes += Long.BYTES;
    switch (field.kind()) {
      case BOOLEAN, INT, LONG, DATE ->
          ((LongColumnVector) to).vector[at] = field.number(from, index);
      case FLOAT, DOUBLE -> ((DoubleColumnVector) to).vector[at] = field.real(from, index);
      case TIMESTAMP, TIMESTAMPTZ ->
          OrcTimestamps.set(
              (TimestampColumnVector) to, at, field.number(from, index), field.name());
      case DECIMAL -> {
        if (to instanceof Decimal64ColumnVector compact) {
          compact.vector[at] = field.number(from, index);
        } else {
          ((DecimalColumnVector) to)
              .vector[at].set(HiveDecimal.create(field.wideDecimal(from, index)));
        }
      }
      case STRUCT ->
          setFields(field, field.struct(from, index), ((StructColumnVector) to).fields, at);
      case LIST -> {
        ListColumnVector list = (ListColumnVector) to;
        ArrayData elements = from.getArray(index);
        int offset = addEntries(list, at, elements.numElements());
        setAll(field.children().get(0), elements, list.child, offset);
      }
      case MAP -> {
        MapColumnVector map = (MapColumnVector) to;
        MapData entries = from.getMap(index);
        int offset = addEntries(map, at, entries.numElements());
        setAll(field.children().get(0), entries.keyArray(), map.keys, offset);
        setAll(field.children().get(1), entries.valueArray(), map.values, offset);
      }
      case VARIANT -> {
        VariantVal variant = from.getVariant(index);
        setBytes(((StructColumnVector) to).fields[0], at, variant.getMetadata());
        setBytes(((StructColumnVector) to).fields[1], at, variant.getValue());
      }
      default -> setBytes(to, at, field.bytes(from, index));
    }
  }

  private static int addEntries(MultiValuedColumnVector vector, int at, int count) {
    int offset = vector.childCount;
    vector.offsets[at] = offset;
    vector.lengths[at] = count;
    vector.childCount += count;
    return offset;
  }

  private void setAll(WrittenField field, ArrayData values, ColumnVector to, int offset) {
    int count = values.numElements();
    if (to.isNull.length < offset + count) {
      to.ensureSize(Math.max(offset + count, to.isNull.length * 2), true);
    }
    for (int i = 0; i < count; i++) {
      set(field, values, i, to, offset + i);
    }
  }

  private void setBytes(ColumnVector to, int at, byte[] value) {
    ((BytesColumnVector) to).setVal(at, value);
    plainBytes += value.length;
  }

  @Override
  public long pendingBytes() {
    return (long) (ratio * (plainBytes - plainBytesInStripes));
  }

  @Override
  public long memory() {
    long vectors = (long) VECTOR_BYTES * schema.getMaximumId();
    return stripeMemory + vectors + 2 * (plainBytes - plainBytesInBatches);
  }

  @Override
  public void close() throws IOException {
    try (writer) {
      if (batch.size > 0) {
        flush();
      }
    }
  }

  @Override
  public List<Long> splitOffsets() throws IOException {
    return writer.getStripes().stream().map(StripeInformation::getOffset).toList();
  }

  @Override
  public Map<Integer, Long> columnSizes() throws IOException {
    ColumnStatistics[] statistics = writer.getStatistics();
    Map<Integer, Long> sizes = new HashMap<>();
    for (int column = 1; column < statistics.length; column++) {
      TypeDescription type = schema.findSubtype(column);
      // The parts of a variant have no ids, and count towards it.
      Integer id = OrcTypes.idOf(OrcTypes.idOf(type) == null ? type.getParent() : type);
      sizes.merge(id, statistics[column].getBytesOnDisk(), Long::sum);
    }
    return sizes;
  }
}
