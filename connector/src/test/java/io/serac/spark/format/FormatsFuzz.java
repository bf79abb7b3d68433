package io.serac.spark.format;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.serac.core.error.SeracException;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile.Format;
import io.serac.core.metadata.Positions;
import io.serac.core.storage.InputFile;
import io.serac.core.type.Field;
import io.serac.core.type.NameMapping;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.vector.BatchReader;
import io.serac.spark.vector.ReadRequest;
import io.serac.spark.vector.SparkRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** An input is a whole ORC or Avro file. Most seeds are not compressed, so damage goes deep. */
class FormatsFuzz {
  private static final List<Field> ALL =
      AllTypes.schema().columns().stream()
          .map(column -> Field.optional(column.id(), column.name(), column.type()))
          .toList();
  private static final List<Field> FLAT = ALL.subList(0, AllTypes.PRIMITIVES.size());
  private static final List<Field> MAPS = ALL.subList(ALL.size() - 2, ALL.size());
  private static final List<ReadRequest> REQUESTS =
      List.of(
          request(Filter.allRows()),
          request(
              Filter.or(
                  FLAT.stream()
                      .<Filter>map(column -> new Filter.Predicate(column, Condition.notNull()))
                      .toList())));

  /** A few bytes can rightly hold billions of nulls. */
  private static final int MOST_ROWS = 1000;

  @TempDir private static Path folder;

  private static ReadRequest request(Filter filter) {
    return new ReadRequest(
        new Type.Struct(ImmutableList.copyOf(Iterables.concat(FLAT, MAPS))),
        filter,
        new Type.Struct(FLAT),
        Map.of(),
        NameMapping.EMPTY,
        0,
        Long.MAX_VALUE,
        Positions.of(3, 4),
        30);
  }

  /** Each seed has a few of the columns, and the others read as null. */
  static List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (List<Field> columns : Lists.partition(FLAT, 3)) {
      seeds.add(write(TestFile.in(folder, Format.ORC), columns, "none"));
      seeds.add(write(TestFile.in(folder, Format.AVRO), columns, "uncompressed"));
    }
    for (String codec : List.of("none", "zlib", "zstd", "snappy", "lz4", "lzo")) {
      seeds.add(write(TestFile.in(folder, Format.ORC), MAPS, codec));
    }
    for (String codec : List.of("uncompressed", "gzip", "zstd", "snappy")) {
      seeds.add(write(TestFile.in(folder, Format.AVRO), MAPS, codec));
    }
    seeds.forEach(FormatsFuzz::read);
    return seeds;
  }

  private static byte[] write(TestFile file, List<Field> columns, String codec) throws IOException {
    Schema schema = new Schema(0, new Type.Struct(columns), Set.of());
    String property = "write" + file.format().extension() + ".compression-codec";
    file.write(schema, Map.of(property, codec), AllTypes.rows(schema, codec.length(), 40));
    return Files.readAllBytes(file.path());
  }

  @MethodSource("seeds")
  @FuzzTest(maxDuration = "")
  void fuzz(byte[] input) {
    try {
      read(input);
    } catch (SeracException e) {
      assertThat(e.getMessage()).doesNotContain(OutOfMemoryError.class.getName());
    }
  }

  private static void read(byte[] bytes) {
    Format format = bytes.length > 1 && bytes[1] == 'b' ? Format.AVRO : Format.ORC;
    FileFormats.describe(format, InputFile.of("input", bytes));
    ReadRequest request = REQUESTS.get(bytes.length % REQUESTS.size());
    try (BatchReader reader = FileFormats.open(format, InputFile.of("input", bytes), request)) {
      SparkRows.visit(reader, request.projection(), MOST_ROWS);
    }
  }
}
