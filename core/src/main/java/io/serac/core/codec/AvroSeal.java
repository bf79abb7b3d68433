package io.serac.core.codec;

import io.serac.core.type.Bytes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * A checksum of a whole Avro file, which has none of its own under the deflate codec. It is held in
 * the sync marker, which may be any 16 bytes. Other readers see nothing unusual, and a tool that
 * rewrites the file picks a new marker, so it cannot leave a stale checksum behind.
 */
final class AvroSeal {
  static final int MARKER_SIZE = 16;

  private static final Bytes LABEL = Bytes.utf8("serac.crc.v1");

  private AvroSeal() {}

  static boolean isSeal(Bytes marker) {
    return marker.startsWith(LABEL);
  }

  /** The marker for a file that has its markers at these offsets, the last of them at its end. */
  static Bytes of(byte[] file, List<Integer> markerOffsets) {
    CRC32C checksum = new CRC32C();
    int start = 0;
    for (int offset : markerOffsets) {
      checksum.update(file, start, offset - start);
      start = offset + MARKER_SIZE;
    }
    return Bytes.wrap(
        ByteBuffer.allocate(MARKER_SIZE)
            .put(LABEL.array())
            .putInt((int) checksum.getValue())
            .array());
  }
}
