package io.serac.core.metadata;

import static io.serac.core.metadata.BoundTruncation.BYTES;
import static io.serac.core.metadata.BoundTruncation.CODE_POINTS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.type.Bytes;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundTruncationTest {
  /** The edges of UTF-8's lengths and gaps, then pieces that are not UTF-8. */
  private static final List<String> PIECES =
      List.of(
          "00",
          "61",
          "7f",
          "c280",
          "dfbf",
          "e0a080",
          "ed9fbf",
          "ee8080",
          "efbfbd",
          "efbfbf",
          "f0908080",
          "f48fbfbf",
          "ff",
          "80",
          "c3",
          "c080",
          "eda080",
          "f4908080");

  @Property(seed = "1", tries = 3000)
  void shortenedBoundsEncloseTheValue(@ForAll long seed) {
    Random random = new Random(seed);
    Bytes value =
        hex(
            random
                .ints(random.nextInt(7), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(joining()));
    int length = 1 + random.nextInt(5);

    Bytes upper = BYTES.upper(value, length);
    assertThat(BYTES.lower(value, length)).isLessThanOrEqualTo(value);
    if (upper != null) {
      assertThat(upper).isGreaterThanOrEqualTo(value);
      assertThat(upper.length()).isLessThanOrEqualTo(length);
    }

    Bytes lowerText = CODE_POINTS.lower(value, length);
    Bytes upperText = CODE_POINTS.upper(value, length);
    assertThat(lowerText).isLessThanOrEqualTo(value);
    assertIsShortText(lowerText, length);
    if (upperText != null) {
      assertThat(upperText).isGreaterThanOrEqualTo(value);
      assertIsShortText(upperText, length);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "6162, 6162",
    "616263, 6163",
    "617f61, 61c280",
    "61ed9fbf61, 61ee8080",
    "61efbfbf61, 61f0908080",
    "61f48fbfbf61, 62",
    "f48fbfbff48fbfbf61,",
    "61ff, 62",
    "ff,"
  })
  void raisesTheLastCodePointThatHasASuccessor(String value, String expected) {
    assertThat(CODE_POINTS.upper(hex(value), 2)).isEqualTo(expected == null ? null : hex(expected));
  }

  @ParameterizedTest
  @CsvSource({"ffff, ffff", "017f00, 0180", "01ff00, 02", "ffff00,"})
  void raisesTheLastByteThatHasASuccessor(String value, String expected) {
    assertThat(BYTES.upper(hex(value), 2)).isEqualTo(expected == null ? null : hex(expected));
  }

  private static void assertIsShortText(Bytes bound, int length) {
    assertThat(Bytes.utf8(bound.toString())).isEqualTo(bound);
    assertThat(bound.toString().codePoints().count()).isLessThanOrEqualTo(length);
  }

  private static Bytes hex(String digits) {
    return Bytes.wrap(HexFormat.of().parseHex(digits));
  }
}
