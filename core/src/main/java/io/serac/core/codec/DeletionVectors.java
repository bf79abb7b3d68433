package io.serac.core.codec;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.StatisticsFile;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import io.serac.core.type.Bytes;
import io.serac.core.type.ReservedFields;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;

/** Deletion vectors, as blobs of Puffin files. */
public final class DeletionVectors {
  private static final String CARDINALITY = "cardinality";
  private static final String DATA_FILE = "referenced-data-file";
  private static final int VECTOR_MAGIC = 0xD1D33964;

  /** A blob is a length, then the magic and the bitmap, then a checksum of those two. */
  private static final int FRAME = 2 * Integer.BYTES;

  /** For a longer vector, the storage is asked for the file's length before memory is spent. */
  private static final long TRUSTED_LENGTH = 32 << 20;

  private DeletionVectors() {}

  /** Reads a vector with one ranged read: its entry says where it lies, so the footer is spared. */
  public static Positions read(Storage storage, ContentFile vector) {
    Long offset = vector.deletes().vectorOffset();
    Long length = vector.deletes().vectorLength();
    if (offset == null || length == null || length < FRAME + Integer.BYTES) {
      throw StorageErrors.corrupt(vector.path(), "its manifest does not say where the vector lies");
    }
    byte[] blob;
    long fileLength = length > TRUSTED_LENGTH ? Storage.UNKNOWN_LENGTH : vector.sizeInBytes();
    try (InputFile file = storage.open(vector.path(), fileLength)) {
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

  /** The data files that a Puffin file's footer names, unless it is compressed or unreadable. */
  public static Optional<List<String>> dataFilesIn(Storage storage, String path, long length) {
    return Puffin.blobsIn(storage, path, length)
        .map(
            blobs -> Lists.transform(blobs, blob -> blob.properties().getOrDefault(DATA_FILE, "")));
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
    Puffin.Written file =
        Puffin.write(
            storage,
            path,
            Iterables.transform(
                byDataFile.entrySet(), vector -> blobOf(vector.getKey(), vector.getValue())));
    List<ContentFile> entries = new ArrayList<>();
    for (ContentFile dataFile : byDataFile.keySet()) {
      Puffin.Placed blob = file.blobs().get(entries.size());
      entries.add(
          ContentFile.written(
              ContentFile.Content.POSITION_DELETES,
              path,
              ContentFile.Format.PUFFIN,
              dataFile.partition(),
              Long.parseLong(blob.description().properties().get(CARDINALITY)),
              file.size(),
              Map.of(),
              List.of(),
              null,
              new ContentFile.Deletes(List.of(), dataFile.path(), blob.offset(), blob.length())));
    }
    return entries;
  }

  private static Puffin.Blob blobOf(ContentFile dataFile, Positions rows) {
    ByteArrayDataOutput content = ByteStreams.newDataOutput();
    content.writeInt(VECTOR_MAGIC);
    try {
      rows.writeTo(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] bytes = content.toByteArray();
    ByteBuffer framed =
        ByteBuffer.allocate(bytes.length + FRAME)
            .putInt(bytes.length)
            .put(bytes)
            .putInt(checksum(bytes, 0, bytes.length));
    return new Puffin.Blob(
        new StatisticsFile.Blob(
            "deletion-vector-v1",
            SnapshotJson.NO_SNAPSHOT,
            ManifestEntry.INHERITED,
            List.of(ReservedFields.POSITION.id()),
            ImmutableMap.of(DATA_FILE, dataFile.path(), CARDINALITY, Long.toString(rows.size()))),
        Bytes.wrap(framed.array()));
  }

  private static int checksum(byte[] bytes, int offset, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, offset, length);
    return (int) crc.getValue();
  }
}
