package io.serac.core.codec;

import static io.serac.core.codec.MetadataJsonTest.TABLE;
import static io.serac.core.codec.Samples.assertFails;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Metadata files that were edited by hand, or made to do harm. */
class DamagedMetadataTest {
  private static final String FILE = "/t/metadata/v1.metadata.json";
  private static final String BOM = "\uFEFF";

  @Test
  void howAnEditorSavesAFileChangesNothing() {
    assertThat(
            List.of(
                (BOM + TABLE).getBytes(UTF_8),
                TABLE.getBytes(UTF_16),
                (BOM + TABLE).getBytes(UTF_16LE),
                TABLE.replace("\n", "\r\n").getBytes(UTF_8),
                TABLE.replace("\n", "\r").getBytes(UTF_8),
                TABLE.replace("\n", " \t\n \n").getBytes(UTF_8),
                TABLE.strip().getBytes(UTF_8),
                TABLE.replace("é", "\\u00e9").getBytes(UTF_8)))
        .map(DamagedMetadataTest::parse)
        .containsOnly(parse(TABLE.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"k": "v",} | expecting double-quote
          {"k": "v"} // note | comment
          {“k”: "v"} | expecting double-quote
          """)
  void aSlipIsNamedWithItsLine(String properties, String cause) {
    byte[] file = TABLE.replace("{\"k\": \"v\"}", properties).getBytes(UTF_8);
    assertFails(ErrorCode.CORRUPT_FILE, () -> parse(file), FILE, "line 14", cause);
  }

  @Test
  void anotherCharsetIsNamed() {
    assertFails(ErrorCode.CORRUPT_FILE, () -> parse(TABLE.getBytes(ISO_8859_1)), "line 6", "UTF-8");
  }

  @Test
  void aSmallFileMayNotExpandWithoutLimit() {
    byte[] spaces = Gzip.compress(" ".repeat(1 << 20).getBytes(UTF_8));
    byte[] bomb = Bytes.concat(Collections.nCopies(40, spaces).toArray(byte[][]::new));

    assertFails(ErrorCode.LIMIT_EXCEEDED, () -> parse(bomb), FILE);
    assertFails(ErrorCode.LIMIT_EXCEEDED, () -> Gzip.compress(new byte[33 << 20]), "uncompressed");
  }

  @Test
  void anyPropertyThatCanBeSetCanBeRead() {
    Map<String, String> huge = Map.of("k".repeat(60_000), "v".repeat(20_000_001));
    TableMetadata table = Proposal.of(new Update.SetProperties(huge)).applyTo(Samples.table(2), 2);

    assertThat(parse(MetadataJson.write(table, false)).properties().equals(huge)).isTrue();
  }

  @Test
  void halfASurrogatePairInAnUnknownMemberIsKept() {
    TableMetadata table = parse(TABLE.replace("[1.5]", "\"\\ud800\"").getBytes(UTF_8));

    assertThat(parse(MetadataJson.write(table, false))).isEqualTo(table);
  }

  private static TableMetadata parse(byte[] file) {
    return MetadataJson.parse(FILE, file);
  }
}
