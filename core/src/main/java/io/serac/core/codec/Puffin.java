package io.serac.core.codec;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.StatisticsFile;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import io.serac.core.type.Bytes;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puffin files: blobs, uncompressed, then a footer that says what and where each is. */
public final class Puffin {
  private static final int MAGIC = 0x50464131;

  private Puffin() {}

  public record Blob(StatisticsFile.Blob description, Bytes content) {}

  /** A blob in its file. */
  record Placed(StatisticsFile.Blob description, long offset, long length) {}

  record Written(List<Placed> blobs, long size, long footerSize) {}

  public static StatisticsFile writeStatistics(
      Storage storage, String path, long snapshotId, List<Blob> blobs) {
    Written file = write(storage, path, blobs);
    return new StatisticsFile(
        snapshotId,
        path,
        file.size(),
        file.footerSize(),
        blobs.stream().map(Blob::description).toList());
  }

  /** Takes one blob at a time, so they need not all be in memory. */
  static Written write(Storage storage, String path, Iterable<Blob> blobs) {
    List<Placed> placed = new ArrayList<>();
    long offset = Integer.BYTES;
    try (DataOutputStream out = new DataOutputStream(storage.create(path))) {
      out.writeInt(MAGIC);
      for (Blob blob : blobs) {
        out.write(blob.content().array());
        placed.add(new Placed(blob.description(), offset, blob.content().length()));
        offset += blob.content().length();
      }
      byte[] footer = footer(placed);
      out.write(footer);
      return new Written(placed, offset + footer.length, footer.length);
    } catch (IOException e) {
      throw StorageErrors.failed("write", path, e);
    }
  }

  /** What a file's footer says of its blobs. Empty if it is compressed, damaged or gone. */
  static Optional<List<StatisticsFile.Blob>> blobsIn(Storage storage, String path, long length) {
    int tail = 3 * Integer.BYTES;
    try (InputFile file = storage.open(path, length)) {
      int size = Integer.reverseBytes(ByteBuffer.wrap(file.read(length - tail, tail)).getInt());
      Json footer = Json.parse(Json.Source.file(path), file.read(length - tail - size, size));
      return Optional.of(footer.take("blobs").each(StatisticsJson::readBlob));
    } catch (SeracException e) {
      if (e.code() != ErrorCode.CORRUPT_FILE && e.code() != ErrorCode.FILE_NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static byte[] footer(List<Placed> blobs) {
    byte[] payload =
        Json.write(
            out -> {
              out.writeStartObject();
              out.writeArrayFieldStart("blobs");
              for (Placed blob : blobs) {
                out.writeStartObject();
                StatisticsJson.writeBlobMembers(blob.description(), out);
                out.writeNumberField("offset", blob.offset());
                out.writeNumberField("length", blob.length());
                out.writeEndObject();
              }
              out.writeEndArray();
              Json.writeTexts(out, "properties", Map.of("created-by", "Serac"));
              out.writeEndObject();
            });
    int noFlags = 0;
    return ByteBuffer.allocate(payload.length + 4 * Integer.BYTES)
        .putInt(MAGIC)
        .put(payload)
        .putInt(Integer.reverseBytes(payload.length))
        .putInt(noFlags)
        .putInt(MAGIC)
        .array();
  }
}
