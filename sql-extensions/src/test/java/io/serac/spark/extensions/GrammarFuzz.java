package io.serac.spark.extensions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.serac.core.error.SeracException;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Any text is someone else's statement, an operation of ours, or one of our errors. */
class GrammarFuzz {
  static Stream<byte[]> seeds() {
    return Stream.of(
            "ALTER TABLE lake.db.t ADD PARTITION FIELD bucket(16, id) AS shard;",
            "alter table `a``b` drop partition field days(place.at) -- why\n",
            "ALTER TABLE t REPLACE PARTITION FIELD truncate(`é`, 4) WITH hour(at) AS h",
            "EXPLAIN COST ALTER TABLE t WRITE DISTRIBUTED BY PARTITION LOCALLY ORDERED BY a",
            "ALTER TABLE t WRITE ORDERED BY (a DESC NULLS LAST, year(b) ASC NULLS FIRST)",
            "/* a /* b */ */ ALTER TABLE t WRITE UNORDERED",
            "ALTER TABLE t SET IDENTIFIER FIELDS id, place.code",
            "ALTER TABLE t CREATE OR REPLACE BRANCH b AS OF VERSION 7 RETAIN 3 DAYS"
                + " WITH SNAPSHOT RETENTION 2 SNAPSHOTS 90 MINUTES",
            "ALTER TABLE t CREATE TAG IF NOT EXISTS v RETAIN 12 HOURS",
            "ALTER TABLE t DROP BRANCH IF EXISTS b")
        .peek(sql -> read(AlterTableText.recognise(sql).orElseThrow()))
        .map(sql -> sql.getBytes(UTF_8));
  }

  @MethodSource("seeds")
  @FuzzTest(maxDuration = "")
  void fuzz(byte[] input) {
    try {
      AlterTableText.recognise(new String(input, UTF_8)).ifPresent(GrammarFuzz::read);
    } catch (SeracException e) {
      // A refusal is a right answer.
    }
  }

  private static void read(AlterTableText text) {
    requireNonNull(new Actions().visit(text.statement().action()));
  }
}
