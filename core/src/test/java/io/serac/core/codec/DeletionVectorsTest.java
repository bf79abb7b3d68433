package io.serac.core.codec;

import static io.serac.core.codec.Samples.STORAGE;
import static io.serac.core.codec.Samples.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Positions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.util.ByteBuffers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeletionVectorsTest {
  private static final org.apache.iceberg.PartitionSpec UNPARTITIONED =
      org.apache.iceberg.PartitionSpec.unpartitioned();
  private static final long[] POSITIONS =
      LongStream.concat(
              LongStream.range(10, 5000), LongStream.of(70_000, (1L << 31) + 1, (3L << 32) + 7))
          .toArray();

  @TempDir Path folder;

  @Test
  void icebergReadsOurs() throws IOException {
    String path = folder.resolve("v.puffin").toString();
    Map<ContentFile, Positions> vectors =
        ImmutableMap.of(
            Samples.dataFile(0, 1L),
            Positions.of(POSITIONS),
            Samples.dataFile(1, 2L),
            Positions.of(3));

    List<ContentFile> written = DeletionVectors.write(STORAGE, path, vectors);

    assertThat(written)
        .extracting(ContentFile::partition)
        .containsExactly(Partition.of(0, 1L), Partition.of(0, 2L));
    assertThat(written)
        .extracting(ContentFile::sizeInBytes)
        .containsOnly(Files.size(Path.of(path)));
    assertThat(written)
        .map(vector -> DeletionVectors.read(STORAGE, vector))
        .containsExactlyElementsOf(vectors.values());
    List<Positions> theirs = new ArrayList<>();
    try (PuffinReader reader = Puffin.read(IcebergFiles.IO.newInputFile(path)).build()) {
      for (var blob : reader.readAll(reader.fileMetadata().blobs())) {
        DeleteFile entry =
            FileMetadata.deleteFileBuilder(UNPARTITIONED)
                .ofPositionDeletes()
                .withPath(path)
                .withFileSizeInBytes(1)
                .withReferencedDataFile(blob.first().properties().get("referenced-data-file"))
                .withRecordCount(Long.parseLong(blob.first().properties().get("cardinality")))
                .withContentOffset(blob.first().offset())
                .withContentSizeInBytes(blob.first().length())
                .build();
        Positions positions = new Positions();
        PositionDeleteIndex.deserialize(ByteBuffers.toByteArray(blob.second()), entry)
            .forEach(positions::add);
        theirs.add(positions);
      }
    }
    assertThat(theirs).containsExactlyElementsOf(vectors.values());
  }

  @Test
  void readsIcebergs() throws IOException {
    String path = folder.resolve("v.puffin").toString();
    BaseDVFileWriter writer =
        new BaseDVFileWriter(() -> IcebergFiles.IO.newOutputFile(path), dataFile -> null);
    try (writer) {
      LongStream.of(POSITIONS)
          .forEach(position -> writer.delete("/a", position, UNPARTITIONED, null));
    }
    DeleteFile theirs = writer.result().deleteFiles().get(0);

    ContentFile vector =
        vector(path, theirs.recordCount(), theirs.contentOffset(), theirs.contentSizeInBytes());

    assertThat(DeletionVectors.read(STORAGE, vector)).isEqualTo(Positions.of(POSITIONS));
  }

  @Test
  void noticesDamage() throws IOException {
    Path file = folder.resolve("v.puffin");
    String path = file.toString();
    ContentFile vector =
        DeletionVectors.write(STORAGE, path, Map.of(Samples.dataFile(0, 1L), Positions.of(1, 9)))
            .get(0);
    long length = vector.contentSize();
    for (ContentFile wrong :
        List.of(
            vector(path, 3, 4, length),
            vector(path, 2, 5, length),
            vector(path, 2, 4, Integer.MAX_VALUE))) {
      assertFails(ErrorCode.CORRUPT_FILE, () -> DeletionVectors.read(STORAGE, wrong), path);
    }

    byte[] whole = Files.readAllBytes(file);
    for (int at = 4; at < 4 + length; at++) {
      byte[] flipped = whole.clone();
      flipped[at] ^= 1;
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
        Files.write(file, damaged);
        assertFails(ErrorCode.CORRUPT_FILE, () -> DeletionVectors.read(STORAGE, vector), path);
      }
    }
  }

  /** Each changes one byte of a bitmap, counted from its end, and leaves its size as it was. */
  @Test
  void aRightChecksumDoesNotExcuseAnUnsoundBitmap() throws IOException {
    assertUnsound(Positions.of(1, 9), 2, 1);
    assertUnsound(Positions.of(1, 1 << 16), 16, 0);
    assertUnsound(Positions.of(1, 1L << 32), 22, 0);
    assertUnsound(new Positions().complement(0, 1000), 3, 0xFF);
    assertUnsound(Positions.of(LongStream.range(0, 5000).map(row -> 2 * row).toArray()), 1, 1);
  }

  private static void assertUnsound(Positions positions, int fromEnd, int value)
      throws IOException {
    byte[] bitmap = Vectors.bitmapOf(positions);
    bitmap[bitmap.length - fromEnd] = (byte) value;
    assertFails(
        ErrorCode.CORRUPT_FILE, () -> Vectors.read(bitmap, positions.size()), "out of order");
  }

  private static ContentFile vector(String path, long count, long offset, long length)
      throws IOException {
    return Vectors.entry(path, Files.size(Path.of(path)), count, offset, length);
  }
}
