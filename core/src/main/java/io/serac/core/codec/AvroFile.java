package io.serac.core.codec;

import io.serac.core.error.SeracException;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import io.serac.core.type.Bytes;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * An Avro container file whose framing has been checked. Avro's own reader takes a file that is cut
 * short for one that ends there, and parses the same schema anew for every file.
 */
final class AvroFile {
  /** A recorded length beyond this is confirmed with the storage before memory is spent on it. */
  private static final long TRUSTED_LENGTH = 32 << 20;

  private static final int MAX_SNAPPY_RATIO = 32;

  private final String path;
  private final byte[] bytes;
  private final Map<String, Bytes> header = new HashMap<>();
  private final List<Block> blocks = new ArrayList<>();
  private final boolean isSealed;
  private int lastBlockSize;

  private record Block(long records, int offset, int size) {}

  private AvroFile(String path, byte[] bytes) throws IOException {
    this.path = path;
    this.bytes = bytes;
    AvroInput in = new AvroInput(bytes, bytes.length);
    if (!in.readFixed(DataFileConstants.MAGIC.length).equals(Bytes.wrap(DataFileConstants.MAGIC))) {
      throw new IOException("it is not an Avro file");
    }
    for (int count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
      for (int i = 0; i < count; i++) {
        header.put(in.readString(), in.readBytes());
      }
    }
    List<Integer> markerOffsets = new ArrayList<>(List.of(in.position()));
    Bytes marker = in.readFixed(AvroSeal.MARKER_SIZE);
    while (!in.isAtEnd()) {
      long records = in.readLong();
      int size = in.readSize();
      blocks.add(new Block(records, in.position(), size));
      in.skip(size);
      markerOffsets.add(in.position());
      if (records < 0 || !in.readFixed(AvroSeal.MARKER_SIZE).equals(marker)) {
        throw new IOException("a block is not framed as Avro frames one");
      }
    }
    isSealed = AvroSeal.isSeal(marker);
    if (isSealed && !AvroSeal.of(bytes, markerOffsets).equals(marker)) {
      throw new IOException("its checksum does not match");
    }
  }

  static AvroFile read(Storage storage, String path, long length) {
    return parse(
        path,
        storage.read(
            path, length < 0 || length > TRUSTED_LENGTH ? Storage.UNKNOWN_LENGTH : length));
  }

  static AvroFile parse(String path, byte[] bytes) {
    try {
      return new AvroFile(path, bytes);
    } catch (IOException | RuntimeException e) {
      throw damaged(path, e);
    }
  }

  int length() {
    return bytes.length;
  }

  long recordCount() {
    return blocks.stream().mapToLong(Block::records).sum();
  }

  Optional<String> property(String key) {
    return Optional.ofNullable(header.get(key)).map(Bytes::toString);
  }

  /**
   * Once its records are read: whether it could be the start of a longer file. Writers end a block
   * when it is full or the file is done, so one that ends in a block with room left is whole.
   */
  boolean mayBeCut() {
    return !isSealed
        && (blocks.isEmpty() || lastBlockSize >= DataFileConstants.DEFAULT_SYNC_INTERVAL);
  }

  /** Decodes each record with a reader made for the file's schema, and hands it to the sink. */
  <T> void forEach(
      SpecField.Owner record,
      Function<AvroShape, AvroInput.Reader<T>> readerFor,
      Consumer<T> sink) {
    try (Blocks source = new Blocks()) {
      AvroInput.Reader<T> reader;
      try {
        reader =
            readerFor.apply(
                AvroShape.of(
                    header.getOrDefault(DataFileConstants.SCHEMA, Bytes.utf8("")), record));
      } catch (RuntimeException e) {
        throw damaged(path, e);
      }
      for (Block block : blocks) {
        forEach(open(source, block), block.records(), reader, sink);
      }
    }
  }

  private AvroInput open(Blocks source, Block block) {
    try {
      return source.open(block);
    } catch (IOException | DataFormatException | RuntimeException e) {
      throw damaged(path, e);
    }
  }

  private <T> void forEach(AvroInput in, long count, AvroInput.Reader<T> reader, Consumer<T> sink) {
    for (long i = 0; i < count; i++) {
      T record;
      try {
        record = reader.read(in);
        in.checkWithinBounds();
      } catch (IOException | RuntimeException e) {
        throw damaged(path, e);
      }
      sink.accept(record); // outside the try, so that its failures are not blamed on the file
    }
    if (!in.isAtEnd()) {
      throw damaged(path, new IOException("a block has bytes after its last record"));
    }
  }

  private static SeracException damaged(String path, Exception cause) {
    return cause instanceof EOFException || cause instanceof IndexOutOfBoundsException
        ? StorageErrors.corrupt(path, "it ends in the middle of a value")
        : StorageErrors.corrupt(path, cause);
  }

  /** Decompresses the blocks in order: deflate into one buffer, any other codec through Avro. */
  private final class Blocks implements AutoCloseable {
    private final String codec =
        property(DataFileConstants.CODEC).orElse(DataFileConstants.NULL_CODEC);
    private final Inflater inflater = new Inflater(true);
    private byte[] buffer = new byte[0];
    private @Nullable DataFileStream<Object> avro;

    AvroInput open(Block block) throws IOException, DataFormatException {
      lastBlockSize =
          codec.equals(DataFileConstants.DEFLATE_CODEC) ? inflate(block) : decompress(block);
      return new AvroInput(buffer, lastBlockSize);
    }

    private int inflate(Block block) throws IOException, DataFormatException {
      inflater.reset();
      inflater.setInput(bytes, block.offset(), block.size());
      int size = 0;
      while (!inflater.finished()) {
        if (size == buffer.length) {
          buffer = Arrays.copyOf(buffer, Math.multiplyExact(2, Math.max(size, block.size()) + 256));
        }
        int added = inflater.inflate(buffer, size, buffer.length - size);
        if (added == 0 && !inflater.finished()) {
          throw new EOFException();
        }
        size += added;
      }
      return size;
    }

    private int decompress(Block block) throws IOException {
      if (codec.equals(DataFileConstants.SNAPPY_CODEC)
          && snappySize(block) > (long) MAX_SNAPPY_RATIO * block.size()) {
        throw new IOException("a block claims more bytes than it can hold");
      }
      if (avro == null) {
        avro = new DataFileStream<>(new ByteArrayInputStream(bytes), new GenericDatumReader<>());
      }
      ByteBuffer content = avro.hasNext() ? avro.nextBlock() : ByteBuffer.allocate(0);
      buffer = new byte[content.remaining()];
      content.get(buffer);
      return buffer.length;
    }

    /** Snappy starts with its plain size, as a varint without the zig-zag that Avro undoes. */
    private long snappySize(Block block) throws IOException {
      long zigZag =
          DecoderFactory.get().binaryDecoder(bytes, block.offset(), block.size(), null).readLong();
      return (zigZag << 1) ^ (zigZag >> 63);
    }

    @Override
    public void close() {
      inflater.end();
    }
  }
}
