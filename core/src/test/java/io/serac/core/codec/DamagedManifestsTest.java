package io.serac.core.codec;

import static io.serac.core.codec.Samples.STORAGE;
import static io.serac.core.codec.Samples.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedManifestsTest {
  private static final TableMetadata TABLE = Samples.table(2);

  @TempDir Path folder;

  @Test
  void noCutOrFlippedBitInOurManifestGoesUnnoticed() throws IOException {
    Manifest manifest = Samples.write(folder, TABLE, Samples.entries(3));
    assertEveryCutFails(manifest.path(), () -> Samples.read(TABLE, manifest));
    forEachFlip(
        manifest.path(), () -> assertCorrupt(manifest.path(), () -> Samples.read(TABLE, manifest)));
  }

  @Test
  void noCutOrFlippedBitInOurManifestListGoesUnnoticed() throws IOException {
    Snapshot snapshot = writeList(2, Map.of());
    assertEveryCutFails(snapshot.manifestList(), () -> ManifestLists.read(STORAGE, snapshot));
    forEachFlip(
        snapshot.manifestList(),
        () -> assertCorrupt(snapshot.manifestList(), () -> ManifestLists.read(STORAGE, snapshot)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy"})
  void anotherWritersDamagedManifestNeverYieldsFewerEntries(String codec) throws IOException {
    Manifest manifest = Samples.write(folder, TABLE, Samples.entries(3));
    AvroRewriter.rewrite(manifest.path(), codec);

    assertEveryCutFails(manifest.path(), () -> Samples.read(TABLE, manifest));
    forEachFlip(
        manifest.path(),
        () -> {
          try {
            assertThat(Samples.read(TABLE, manifest)).hasSize(3);
          } catch (SeracException e) {
            assertThat(e.code()).isEqualTo(ErrorCode.CORRUPT_FILE);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aManifestListCutBetweenBlocksIsNoticed(boolean isOurs) throws IOException {
    Snapshot snapshot = writeList(2000, isOurs ? Map.of() : Map.of("total-data-files", "2000"));
    Path file = Path.of(snapshot.manifestList());
    if (!isOurs) {
      AvroRewriter.rewrite(snapshot.manifestList(), "deflate");
    }
    assertThat(ManifestLists.read(STORAGE, snapshot)).hasSize(2000);
    byte[] whole = Files.readAllBytes(file);
    int[] boundaries =
        IntStream.range(16, whole.length)
            .filter(
                end -> Arrays.equals(whole, end - 16, end, whole, whole.length - 16, whole.length))
            .toArray();

    assertThat(boundaries).hasSizeGreaterThan(2);
    for (int end : boundaries) {
      Files.write(file, Arrays.copyOf(whole, end));
      assertCorrupt(snapshot.manifestList(), () -> ManifestLists.read(STORAGE, snapshot));
    }
  }

  @Test
  void aWrongSummaryDoesNotCondemnAWholeList() throws IOException {
    Snapshot snapshot = writeList(2, Map.of("total-data-files", "9"));
    AvroRewriter.rewrite(snapshot.manifestList(), "deflate");

    assertThat(ManifestLists.read(STORAGE, snapshot)).hasSize(2);
  }

  private Snapshot writeList(int manifests, Map<String, String> summary) {
    Snapshot snapshot = Samples.snapshot(Samples.newPath(folder), summary);
    Manifest manifest = Samples.write(folder, TABLE, Samples.entries(1));
    ManifestLists.write(
        STORAGE, snapshot.manifestList(), 2, snapshot, Collections.nCopies(manifests, manifest));
    return snapshot;
  }

  static void assertEveryCutFails(String path, Runnable read) throws IOException {
    byte[] whole = Files.readAllBytes(Path.of(path));
    try (FileChannel file = FileChannel.open(Path.of(path), StandardOpenOption.WRITE)) {
      for (int length = whole.length - 1; length >= 0; length--) {
        file.truncate(length);
        assertCorrupt(path, read);
      }
    }
    Files.write(Path.of(path), whole);
  }

  /** Flips one bit in each byte in turn. */
  private static void forEachFlip(String path, Runnable check) throws IOException {
    byte[] whole = Files.readAllBytes(Path.of(path));
    try (FileChannel file = FileChannel.open(Path.of(path), StandardOpenOption.WRITE)) {
      for (int at = 0; at < whole.length; at++) {
        file.write(ByteBuffer.wrap(new byte[] {(byte) (whole[at] ^ (1 << (at % 8)))}), at);
        check.run();
        file.write(ByteBuffer.wrap(whole, at, 1), at);
      }
    }
  }

  private static void assertCorrupt(String path, Runnable read) {
    assertFails(ErrorCode.CORRUPT_FILE, read, path);
  }
}
