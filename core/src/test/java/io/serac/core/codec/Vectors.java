package io.serac.core.codec;

import com.google.common.hash.Hashing;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Positions;
import io.serac.core.storage.Storage;
import io.serac.core.toy.MemoryStorage;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** Deletion vectors of any content, with a right length and checksum around it. */
final class Vectors {
  private static final String PATH = "/t/v.puffin";

  private Vectors() {}

  static byte[] bitmapOf(Positions positions) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    positions.writeTo(new DataOutputStream(bytes));
    return bytes.toByteArray();
  }

  static Positions read(byte[] bitmap, long count) {
    int size = Integer.BYTES + bitmap.length;
    ByteBuffer blob = ByteBuffer.allocate(size + 2 * Integer.BYTES);
    blob.putInt(size).putInt(0xD1D33964).put(bitmap);
    blob.putInt(Hashing.crc32().hashBytes(blob.array(), Integer.BYTES, size).asInt());
    Storage storage = new MemoryStorage();
    storage.overwrite(PATH, blob.array());
    return DeletionVectors.read(storage, entry(PATH, blob.limit(), count, 0, blob.limit()));
  }

  /** What a manifest says of a vector. */
  static ContentFile entry(String path, long fileSize, long count, long offset, long length) {
    return ContentFile.written(
        ContentFile.Content.POSITION_DELETES,
        path,
        ContentFile.Format.PUFFIN,
        Partition.of(0),
        count,
        fileSize,
        Map.of(),
        List.of(),
        null,
        new ContentFile.Deletes(List.of(), "/a", offset, length));
  }
}
