package io.serac.spark.parquet.read;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.common.primitives.Bytes;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.ContentFile.Format;
import io.serac.spark.format.FileFormats;
import io.serac.spark.parquet.read.EditedFile.Part;
import io.serac.spark.vector.BatchReader;
import io.serac.spark.vector.ReadRequest;
import io.serac.spark.vector.SparkRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * An input replaces one part of a valid file: its first bytes choose the file, the part, the column
 * and a query. No page has a checksum and half are not compressed, so damage reaches the decoders.
 */
class ParquetFuzz {
  private static final int CHOICES = 4;
  private static final int FOOTER = Part.values().length;

  /** A few bytes can rightly hold billions of nulls. */
  private static final int MOST_ROWS = 1000;

  private static final List<Original> ORIGINALS =
      IntStream.range(0, 24).mapToObj(ParquetFuzz::original).flatMap(Optional::stream).toList();

  private record Original(byte[] bytes, List<ReadRequest> requests) {}

  private static Optional<Original> original(int seed) {
    CompressionCodecName codec =
        RandomFile.CODECS.get(seed % 2 * (seed / 2 % RandomFile.CODECS.size()));
    RandomFile file =
        new RandomFile(
            seed,
            80,
            writer -> writer.withPageWriteChecksumEnabled(false).withCompressionCodec(codec));
    Stream<Query> queries =
        Stream.concat(
            Stream.of(new Query(file.schema.struct())),
            Stream.generate(() -> new RandomRequest(file).query()).limit(7));
    return Optional.of(new Original(file.bytes, queries.map(Query::request).toList()))
        .filter(original -> !file.rows.isEmpty());
  }

  static List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (byte file = 0; file < ORIGINALS.size(); file++) {
      EditedFile parts = new EditedFile(ORIGINALS.get(file).bytes());
      seeds.add(Bytes.concat(new byte[] {file, (byte) FOOTER, 0, 1}, parts.footerBytes()));
      for (byte column = 0; column < Math.min(4, parts.columns().size()); column++) {
        for (Part part : Part.values()) {
          byte[] content = parts.get(part, parts.columns().get(column));
          byte query = (byte) (part == Part.PAGES ? column % 2 : 1 + column);
          if (content.length > 0 && (part == Part.PAGES || column == 0)) {
            seeds.add(
                Bytes.concat(new byte[] {file, (byte) part.ordinal(), column, query}, content));
          }
        }
      }
    }
    for (byte[] seed : seeds) {
      read(seed);
    }
    return seeds;
  }

  @MethodSource("seeds")
  @FuzzTest(maxDuration = "")
  void fuzz(byte[] input) throws IOException {
    try {
      read(Arrays.copyOf(input, Math.max(input.length, CHOICES)));
    } catch (SeracException e) {
      // A refusal is a right answer.
    }
  }

  private static void read(byte[] input) throws IOException {
    Original original = choose(ORIGINALS, input[0]);
    EditedFile file = new EditedFile(original.bytes());
    byte[] content = Arrays.copyOfRange(input, CHOICES, input.length);
    int part = Math.floorMod(input[1], FOOTER + 1);
    ReadRequest request = choose(original.requests(), input[3]);
    if (part == FOOTER) {
      byte[] bytes = file.withFooter(content);
      FileFormats.describe(ContentFile.Format.PARQUET, new MemoryFile(bytes));
      scan(bytes, request);
    } else {
      ColumnChunk column = choose(file.columns(), input[2]);
      file.set(Part.values()[part], column, content);
      scan(file.bytes(), request);
    }
  }

  private static void scan(byte[] file, ReadRequest request) {
    try (BatchReader reader = FileFormats.open(Format.PARQUET, new MemoryFile(file), request)) {
      SparkRows.visit(reader, request.projection(), MOST_ROWS);
    }
  }

  private static <T> T choose(List<T> choices, byte choice) {
    return choices.get(Math.floorMod(choice, choices.size()));
  }
}
