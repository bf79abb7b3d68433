package io.serac.core.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Positions;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import io.serac.core.type.ReservedFields;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/** Deletion vectors, and the Puffin files that hold them. */
public final class DeletionVectors {
  private static final int PUFFIN_MAGIC = 0x50464131;
  private static final int VECTOR_MAGIC = 0xD1D33964;

  /** A blob is a length, then the magic and the bitmap, then a checksum of those two. */
  private static final int FRAME = 2 * Integer.BYTES;

  private DeletionVectors() {}

  /** Reads a vector with one ranged read: its entry says where it lies, so the footer is spared. */
  public static Positions read(Storage storage, ContentFile vector) {
    Long offset = vector.deletes().vectorOffset();
    Long length = vector.deletes().vectorLength();
    if (offset == null || length == null || length < FRAME + Integer.BYTES) {
      throw StorageErrors.corrupt(vector.path(), "its manifest does not say where the vector lies");
    }
    byte[] blob;
    try (InputFile file = storage.open(vector.path(), vector.sizeInBytes())) {
      blob = file.read(offset, length);
    }
    try {
      Positions positions = decode(blob);
      if (positions.size() != vector.recordCount()) {
        throw new IOException(
            "a vector has " + positions + ", but its manifest says " + vector.recordCount());
      }
      return positions;
    } catch (IOException | RuntimeException e) {
      throw StorageErrors.corrupt(vector.path(), e);
    }
  }

  private static Positions decode(byte[] blob) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(blob);
    int size = blob.length - FRAME;
    if (in.getInt() != size || in.getInt() != VECTOR_MAGIC) {
      throw new IOException("there is no deletion vector where its manifest says");
    } else if (in.getInt(blob.length - Integer.BYTES) != checksum(blob, Integer.BYTES, size)) {
      throw new IOException("the checksum of a deletion vector does not match");
    }
    return Positions.readFrom(
        new DataInputStream(new ByteArrayInputStream(blob, in.position(), size - Integer.BYTES)));
  }

  /**
   * Writes one Puffin file, and returns an entry for each data file's vector, in the map's order.
   */
  public static List<ContentFile> write(
      Storage storage, String path, Map<ContentFile, Positions> byDataFile) {
    List<Blob> blobs = new ArrayList<>();
    long size = Integer.BYTES;
    try (DataOutputStream out = new DataOutputStream(storage.create(path))) {
      out.writeInt(PUFFIN_MAGIC);
      for (Map.Entry<ContentFile, Positions> vector : byDataFile.entrySet()) {
        ByteArrayDataOutput content = ByteStreams.newDataOutput();
        content.writeInt(VECTOR_MAGIC);
        vector.getValue().writeTo(content);
        byte[] bytes = content.toByteArray();
        out.writeInt(bytes.length);
        out.write(bytes);
        out.writeInt(checksum(bytes, 0, bytes.length));
        blobs.add(
            new Blob(vector.getKey(), vector.getValue().size(), size, (long) bytes.length + FRAME));
        size += bytes.length + FRAME;
      }
      byte[] footer = footer(blobs);
      out.write(footer);
      size += footer.length;
    } catch (IOException e) {
      throw StorageErrors.failed("write", path, e);
    }
    long fileSize = size;
    return blobs.stream().map(blob -> blob.entry(path, fileSize)).toList();
  }

  private static byte[] footer(List<Blob> blobs) {
    byte[] payload =
        Json.write(
            out -> {
              out.writeStartObject();
              out.writeArrayFieldStart("blobs");
              for (Blob blob : blobs) {
                blob.describe(out);
              }
              out.writeEndArray();
              Json.writeTexts(out, "properties", Map.of("created-by", "Serac"));
              out.writeEndObject();
            });
    int noFlags = 0;
    return ByteBuffer.allocate(payload.length + 4 * Integer.BYTES)
        .putInt(PUFFIN_MAGIC)
        .put(payload)
        .putInt(Integer.reverseBytes(payload.length))
        .putInt(noFlags)
        .putInt(PUFFIN_MAGIC)
        .array();
  }

  private static int checksum(byte[] bytes, int offset, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, offset, length);
    return (int) crc.getValue();
  }

  private record Blob(ContentFile dataFile, long cardinality, long offset, long length) {
    void describe(JsonGenerator out) throws IOException {
      out.writeStartObject();
      out.writeStringField("type", "deletion-vector-v1");
      out.writeObjectField("fields", List.of(ReservedFields.POSITION.id()));
      out.writeNumberField("snapshot-id", SnapshotJson.NO_SNAPSHOT);
      out.writeNumberField("sequence-number", ManifestEntry.INHERITED);
      out.writeNumberField("offset", offset);
      out.writeNumberField("length", length);
      Json.writeTexts(
          out,
          "properties",
          ImmutableMap.of(
              "referenced-data-file", dataFile.path(), "cardinality", Long.toString(cardinality)));
      out.writeEndObject();
    }

    ContentFile entry(String path, long fileSize) {
      return ContentFile.written(
          ContentFile.Content.POSITION_DELETES,
          path,
          ContentFile.Format.PUFFIN,
          dataFile.partition(),
          cardinality,
          fileSize,
          Map.of(),
          List.of(),
          null,
          new ContentFile.Deletes(List.of(), dataFile.path(), offset, length));
    }
  }
}
