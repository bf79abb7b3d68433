package io.serac.spark.parquet.read.decode;

import static com.google.common.base.Verify.verify;

import com.google.common.base.VerifyException;
import io.serac.spark.vector.ByteHeap;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Picks the decoder of a page. */
public final class Decoders {
  private static final int INT96_BYTES = 12;

  private Decoders() {}

  public static boolean usesDictionary(Encoding encoding) {
    return encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY;
  }

  /** Whether the values of a column are spans of a heap, not numbers. */
  public static boolean yieldsSpans(SchemaElement column) {
    return switch (column.getType()) {
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY, INT96 -> true;
      case BOOLEAN, INT32, INT64, FLOAT, DOUBLE -> false;
    };
  }

  /** The bytes in a PLAIN value, or 0 for booleans and byte arrays. */
  public static int width(SchemaElement column) {
    return switch (column.getType()) {
      case BOOLEAN, BYTE_ARRAY -> 0;
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case INT96 -> INT96_BYTES;
      case FIXED_LEN_BYTE_ARRAY -> column.getType_length();
    };
  }

  /** Yields the values as they are stored; for a dictionary encoding, their ids. */
  public static Decoder values(
      Encoding encoding, SchemaElement column, ByteCursor in, ByteHeap heap) {
    Type type = column.getType();
    int width = width(column);
    boolean spans = yieldsSpans(column);
    if (usesDictionary(encoding)) {
      return new RunDecoder(in, in.readByte());
    } else if (encoding == Encoding.PLAIN) {
      return switch (type) {
        case BOOLEAN -> new PackedBits(in, 1, false);
        case INT32, INT64, FLOAT, DOUBLE -> new PlainNumbers(in, width);
        case BYTE_ARRAY -> new PlainBinaries(in, heap);
        case FIXED_LEN_BYTE_ARRAY, INT96 -> new PlainFixed(in, width, heap);
      };
    } else if (encoding == Encoding.RLE && type == Type.BOOLEAN) {
      return new RunDecoder(in.slice(in.readInt()), 1);
    } else if (encoding == Encoding.DELTA_BINARY_PACKED
        && (type == Type.INT32 || type == Type.INT64)) {
      return new DeltaNumbers(in, type == Type.INT32);
    } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && type == Type.BYTE_ARRAY) {
      return new DeltaLengths(in, heap);
    } else if (encoding == Encoding.DELTA_BYTE_ARRAY && spans) {
      return new DeltaPrefixes(in, width, heap);
    } else if (encoding == Encoding.BYTE_STREAM_SPLIT && width > 0) {
      return new SplitStreams(in, width, spans ? heap : null);
    }
    throw new VerifyException("a page of " + type + " values is encoded as " + encoding);
  }

  /** Takes one kind of levels off the front of a version 1 page. Null means "all are max". */
  public static @Nullable Decoder levels(Encoding encoding, int max, int count, ByteCursor page) {
    if (max == 0) {
      return null;
    } else if (encoding == Encoding.RLE) {
      return runLevels(max, count, page.slice(page.readInt()));
    }
    verify(encoding == Encoding.BIT_PACKED, "levels are encoded as %s", encoding);
    return new PackedBits(page.slice(((long) count * bits(max) + 7) / 8), bits(max), true);
  }

  /** Levels that fill the cursor, as in a version 2 page. Null means "all are max". */
  public static @Nullable Decoder runLevels(int max, int count, ByteCursor in) {
    RunDecoder runs = new RunDecoder(in, bits(max));
    return max == 0 || runs.startsWithRunOf(max, count) ? null : runs;
  }

  private static int bits(int max) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(max);
  }
}
