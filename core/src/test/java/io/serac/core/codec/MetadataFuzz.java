package io.serac.core.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import io.serac.core.view.ViewMetadata;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.params.provider.MethodSource;

/** A metadata file is refused, or else Serac can write it again and read what it wrote. */
class MetadataFuzz {
  private static final String FILE = "/t/metadata/v1.metadata.json";
  private static final Map<Type, Object> DEFAULTS =
      Map.of(
          new Type.Decimal(9, 2),
          new BigDecimal("-14.20"),
          new Type.Fixed(2),
          Bytes.utf8("JK"),
          new Type.ListOf(2, Type.Simple.DATE, false),
          List.of(1, -1),
          new Type.MapOf(2, Type.Simple.TIME, 3, Type.Simple.FLOAT, true),
          Map.of(7L, 0.5f),
          Type.Struct.of(Field.optional(2, "id", Type.Simple.UUID)),
          Map.of(2, Values.fromUuid(new UUID(1, 2))),
          Type.Simple.TIMESTAMP,
          1L,
          Type.Simple.TIMESTAMPTZ_NS,
          -1L);

  static List<byte[]> seeds() {
    TableMetadata whole = MetadataJson.parse(FILE, MetadataJsonTest.TABLE.getBytes(UTF_8));
    List<byte[]> seeds = new ArrayList<>();
    seeds.add(MetadataJson.write(whole, false));
    seeds.add(MetadataJson.write(Samples.table(1), false));
    seeds.add(MetadataJson.write(Samples.table(2), true));
    seeds.add(withColumn(Field.optional(1, "c", new Type.Geography("srid:4326", "karney"))));
    DEFAULTS.forEach(
        (type, value) ->
            seeds.add(withColumn(Field.optional(1, "c", type).withDefaults(value, null))));
    seeds.forEach(seed -> MetadataJson.parse(FILE, seed));
    seeds.add(ViewJson.write(parseView(ViewJsonTest.FOREIGN.getBytes(UTF_8))));
    return seeds;
  }

  private static byte[] withColumn(Field column) {
    Proposal change = Proposal.of(new Update.AddSchema(Schema.of(column).withId(1)));
    return MetadataJson.write(change.applyTo(Samples.table(3), 2), false);
  }

  @MethodSource("seeds")
  @FuzzTest(maxDuration = "")
  void fuzz(byte[] input) {
    unlessRefused(() -> MetadataJson.parse(FILE, input))
        .ifPresent(table -> MetadataJson.parse(FILE, MetadataJson.write(table, false)));
    unlessRefused(() -> parseView(input)).ifPresent(view -> parseView(ViewJson.write(view)));
  }

  private static ViewMetadata parseView(byte[] json) {
    return ViewJson.read(Json.parse(Json.Source.file(FILE), json), FILE);
  }

  static <T> Optional<T> unlessRefused(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (SeracException e) {
      return Optional.empty();
    }
  }
}
