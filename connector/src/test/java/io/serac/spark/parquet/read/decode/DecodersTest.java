package io.serac.spark.parquet.read.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.VerifyException;
import io.serac.core.type.Bytes;
import io.serac.spark.vector.ByteHeap;
import io.serac.spark.vector.Slots;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingValuesWriter;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.column.values.bytestreamsplit.ByteStreamSplitValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;

/** Every bit width, and the encodings that Parquet's file writer cannot be made to choose. */
class DecodersTest {
  private static final int COUNT = 1000;
  private static final int PAGE = 1 << 16;
  private static final ByteBufferAllocator HEAP = HeapByteBufferAllocator.getInstance();

  private final Random random = new Random(1);
  private final ByteHeap heap = new ByteHeap();

  @Test
  void levelsOfEveryWidth() throws IOException {
    for (int width = 1; width < 32; width++) {
      int max = (1 << width) - 1;
      List<Integer> levels = random.ints(COUNT).map(bits -> bits & max).boxed().toList();
      ValuesWriter runs = new RunLengthBitPackingHybridValuesWriter(width, 64, PAGE, HEAP);
      ValuesWriter packed = new ByteBitPackingValuesWriter(max, Packer.BIG_ENDIAN);
      levels.forEach(runs::writeInteger);
      levels.forEach(packed::writeInteger);

      check(Decoders.levels(Encoding.RLE, max, COUNT, page(runs)), levels, slot -> (int) slot);
      check(
          Decoders.levels(Encoding.BIT_PACKED, max, COUNT, page(packed)),
          levels,
          slot -> (int) slot);
    }
  }

  @Test
  void deltasOfEveryWidth() throws IOException {
    for (int shift = 0; shift < 64; shift++) {
      int unused = shift;
      List<Long> values = random.longs(COUNT).map(bits -> bits >> unused).boxed().toList();
      ValuesWriter writer = new DeltaBinaryPackingValuesWriterForLong(64, PAGE, HEAP);
      values.forEach(writer::writeLong);

      check(decoder(Encoding.DELTA_BINARY_PACKED, Type.INT64, writer), values, slot -> slot);
    }
  }

  @Test
  void splitStreamsOfIntegers() throws IOException {
    List<Integer> values = random.ints(COUNT).boxed().toList();
    ValuesWriter writer =
        new ByteStreamSplitValuesWriter.IntegerByteStreamSplitValuesWriter(64, PAGE, HEAP);
    values.forEach(writer::writeInteger);

    check(decoder(Encoding.BYTE_STREAM_SPLIT, Type.INT32, writer), values, Math::toIntExact);
  }

  @Test
  void splitStreamsOfFixedBytes() throws IOException {
    ValuesWriter writer =
        new ByteStreamSplitValuesWriter.FixedLenByteArrayByteStreamSplitValuesWriter(
            3, 64, PAGE, HEAP);
    List<String> values = writeNumerals(writer, 100, 1000);

    check(
        decoder(Encoding.BYTE_STREAM_SPLIT, Type.FIXED_LEN_BYTE_ARRAY, writer), values, this::text);
  }

  @Test
  void lengthsBeforeBytes() throws IOException {
    ValuesWriter writer = new DeltaLengthByteArrayValuesWriter(64, PAGE, HEAP);
    List<String> values = writeNumerals(writer, -200, 200);

    check(decoder(Encoding.DELTA_LENGTH_BYTE_ARRAY, Type.BYTE_ARRAY, writer), values, this::text);
  }

  private List<String> writeNumerals(ValuesWriter writer, int from, int to) {
    List<String> values = random.ints(COUNT, from, to).mapToObj(String::valueOf).toList();
    values.forEach(value -> writer.writeBytes(Binary.fromString(value)));
    return values;
  }

  private String text(long slot) {
    return Bytes.copyOf(heap.bytes(), Slots.offset(slot), Slots.length(slot)).toString();
  }

  private Decoder decoder(Encoding encoding, Type type, ValuesWriter writer) throws IOException {
    SchemaElement column = new SchemaElement("column").setType(type).setType_length(3);
    return Decoders.values(encoding, column, page(writer), heap);
  }

  private static ByteCursor page(ValuesWriter writer) throws IOException {
    byte[] bytes = writer.getBytes().toInputStream().readAllBytes();
    return new ByteCursor(Arrays.copyOf(bytes, bytes.length + ByteCursor.PADDING), 0, bytes.length);
  }

  /** Reads and skips in steps of random length, then runs off the end. */
  private <T> void check(Decoder decoder, List<T> expected, LongFunction<T> toValue) {
    for (int done = 0; done < COUNT; ) {
      long[] slots = new long[1 + random.nextInt(Math.min(200, COUNT - done))];
      if (random.nextInt(3) == 0) {
        decoder.skip(slots.length);
      } else {
        decoder.read(slots, 0, slots.length);
        assertThat(Arrays.stream(slots).mapToObj(toValue).toList())
            .isEqualTo(expected.subList(done, done + slots.length));
      }
      done += slots.length;
    }
    assertThatThrownBy(() -> decoder.read(new long[9], 0, 9)).isInstanceOf(VerifyException.class);
  }
}
