package io.serac.spark.avro;

import static com.google.common.base.Verify.verify;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.collect.Maps;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.ValueRange;
import io.serac.core.metadata.ContentFile;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.StorageErrors;
import io.serac.core.type.Type;
import io.serac.spark.stored.Calendar;
import io.serac.spark.stored.FileDescription;
import io.serac.spark.stored.StoredField;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.xerial.snappy.Snappy;

/**
 * The header and the blocks of an Avro file. Avro's own reader takes a file that is cut short for
 * one that ends there, and must fetch and decompress a block to count its rows.
 */
public final class AvroContainer {
  /** The highest preset needs half of this, and a header may ask for 1.5 GB. */
  private static final int MAX_XZ_KIB = 128 << 10;

  private final String path;
  private final FileStream stream;
  private final BinaryDecoder in;
  private final Map<String, String> properties = new HashMap<>();
  private final byte[] marker;
  private final Schema schema;
  private final StoredField root;

  /** Some rows, in Avro's binary encoding. */
  @SuppressWarnings("ArrayRecordComponent")
  record Block(int rows, byte[] bytes) {}

  AvroContainer(InputFile file) throws IOException {
    path = file.path();
    stream = new FileStream(file);
    in = DecoderFactory.get().directBinaryDecoder(stream, null);
    verify(
        Arrays.equals(stream.readNBytes(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC),
        "it does not start as an Avro file does");
    for (long count = in.readMapStart(); count > 0; count = in.mapNext()) {
      for (long i = 0; i < count; i++) {
        properties.put(new String(read(readSize()), UTF_8), new String(read(readSize()), UTF_8));
      }
    }
    marker = read(DataFileConstants.SYNC_SIZE);
    schema =
        new Schema.Parser(NameValidator.NO_VALIDATION)
            .setValidateDefaults(false)
            .parse(properties.getOrDefault(DataFileConstants.SCHEMA, ""));
    root = AvroTypes.fromAvro(schema);
  }

  /** Avro has no footer: this passes over every block, decodes none, and finds no statistics. */
  public static FileDescription describe(InputFile file) throws IOException {
    AvroContainer container = new AvroContainer(file);
    long rows = container.countRowsBefore(file.length());
    Calendar calendar = container.calendar();
    ValueRange anything = ValueRange.unknown(Type.Simple.DATE);
    Map<String, StoredField> old =
        Maps.filterValues(
            container.root.leaves(),
            leaf -> calendar != Calendar.PROLEPTIC && Calendar.mayDiffer(leaf.type(), anything));
    return new FileDescription(
        file.path(),
        ContentFile.Format.AVRO,
        container.root,
        rows,
        List.of(),
        calendar,
        List.copyOf(old.keySet()),
        Map.of());
  }

  Schema schema() {
    return schema;
  }

  StoredField root() {
    return root;
  }

  Calendar calendar() {
    return root.hasIds() ? Calendar.PROLEPTIC : Calendar.of(properties);
  }

  /** The zone in which a hybrid file's timestamps were made. */
  String writerZone() {
    return properties.getOrDefault("org.apache.spark.timeZone", TimeZone.getDefault().getID());
  }

  /** Where the next block starts. */
  long position() {
    return stream.position();
  }

  boolean hasBlockBefore(long offset) {
    return stream.remaining() > 0 && stream.position() < offset;
  }

  /** Passes over the blocks that start before an offset, and says how many rows they have. */
  long countRowsBefore(long offset) throws IOException {
    long rows = 0;
    while (hasBlockBefore(offset)) {
      rows += readRowCount();
      int size = readSize();
      stream.seek(stream.position() + size);
      checkMarker();
    }
    return rows;
  }

  /** Moves to the first block that starts at or after an offset, with no look at those before. */
  void seek(long offset) throws IOException {
    if (offset <= stream.position()) {
      return;
    }
    stream.seek(offset - marker.length);
    byte[] window = stream.readNBytes(marker.length);
    while (stream.remaining() > 0 && !Arrays.equals(window, marker)) {
      System.arraycopy(window, 1, window, 0, window.length - 1);
      window[window.length - 1] = (byte) stream.read();
    }
  }

  Block readBlock() throws IOException {
    int rows = readRowCount();
    byte[] compressed = read(readSize());
    checkMarker();
    return new Block(rows, decompress(compressed));
  }

  private int readRowCount() throws IOException {
    long rows = in.readLong();
    verify(rows >= 0 && rows <= Integer.MAX_VALUE, "a block has no valid row count");
    return (int) rows;
  }

  private int readSize() throws IOException {
    long size = in.readLong();
    if (size < 0 || size > stream.remaining()) {
      throw StorageErrors.truncated(path);
    }
    return Math.toIntExact(size);
  }

  private byte[] read(int size) throws IOException {
    byte[] bytes = new byte[size];
    in.readFixed(bytes);
    return bytes;
  }

  private void checkMarker() throws IOException {
    verify(Arrays.equals(read(marker.length), marker), "a block does not end with its marker");
  }

  private byte[] decompress(byte[] block) throws IOException {
    String codec = properties.getOrDefault(DataFileConstants.CODEC, DataFileConstants.NULL_CODEC);
    InputStream bytes = new ByteArrayInputStream(block);
    return switch (codec) {
      case DataFileConstants.NULL_CODEC -> block;
      case DataFileConstants.DEFLATE_CODEC -> inflate(bytes);
      case DataFileConstants.SNAPPY_CODEC -> unsnappy(block);
      case DataFileConstants.ZSTANDARD_CODEC -> drain(new ZstdInputStreamNoFinalizer(bytes));
      case DataFileConstants.BZIP2_CODEC -> drain(new BZip2CompressorInputStream(bytes));
      case DataFileConstants.XZ_CODEC ->
          drain(
              XZCompressorInputStream.builder()
                  .setInputStream(bytes)
                  .setMemoryLimitKiB(MAX_XZ_KIB)
                  .get());
      default ->
          throw ErrorCode.UNSUPPORTED_FEATURE.error(
              "File %s is compressed with %s. Rewrite it with another codec.", path, codec);
    };
  }

  private static byte[] inflate(InputStream bytes) throws IOException {
    Inflater inflater = new Inflater(true);
    try {
      return drain(new InflaterInputStream(bytes, inflater, 16 << 10));
    } finally {
      inflater.end();
    }
  }

  /** The checksum of the plain bytes comes last. */
  private static byte[] unsnappy(byte[] block) throws IOException {
    int length = block.length - Integer.BYTES;
    verify(length > 0 && Snappy.isValidCompressedBuffer(block, 0, length), "a block is not snappy");
    byte[] plain = new byte[Snappy.uncompressedLength(block, 0, length)];
    Snappy.uncompress(block, 0, length, plain, 0);
    CRC32 checksum = new CRC32();
    checksum.update(plain);
    verify(
        (int) checksum.getValue() == ByteBuffer.wrap(block).getInt(length),
        "the checksum of a block does not match");
    return plain;
  }

  private static byte[] drain(InputStream decompressing) throws IOException {
    try (decompressing) {
      return decompressing.readAllBytes();
    }
  }
}
