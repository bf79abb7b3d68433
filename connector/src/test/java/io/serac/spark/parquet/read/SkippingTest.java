package io.serac.spark.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.filter.Filter.Predicate;
import io.serac.core.metadata.Positions;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;

/** What a filter or a delete saves, in bytes and reads. */
class SkippingTest {
  private static final int ROWS = 80_000;
  private static final Field SORTED = Field.required(1, "sorted", Type.Simple.LONG);
  private static final Field SHUFFLED = Field.required(2, "shuffled", Type.Simple.LONG);
  private static final Field WORD = Field.optional(3, "word", Type.Simple.STRING);
  private static final Field PAYLOAD = Field.optional(4, "payload", Type.Simple.STRING);
  private static final Field BLOOMED = Field.required(5, "bloomed", Type.Simple.LONG);
  private static final byte[] FILE =
      ExampleFiles.write(
          """
          required int64 sorted = 1; required int64 shuffled = 2; optional binary word (STRING) = 3;
          optional binary payload (STRING) = 4; required int64 bloomed = 5;
          """,
          ROWS,
          writer ->
              writer
                  .withCompressionCodec(CompressionCodecName.UNCOMPRESSED)
                  .withRowGroupRowCountLimit(ROWS / 4)
                  .withPageRowCountLimit(1000)
                  .withDictionaryEncoding(false)
                  .withDictionaryEncoding("word", true)
                  .withBloomFilterNDV("bloomed", ROWS / 4),
          (group, row) ->
              group
                  .append("sorted", (long) row)
                  .append("shuffled", shuffle(row))
                  .append("word", row == 50_000 ? "middle" : row % 2 == 0 ? "a" : "z")
                  .append("payload", "x".repeat(150) + row)
                  .append("bloomed", shuffle(row)));

  /** A different even number for each row, so scattered that statistics are of no use. */
  private static long shuffle(int row) {
    return row * 7919L % ROWS * 2;
  }

  private static Query query() {
    return Query.of(SORTED, SHUFFLED, WORD, PAYLOAD, BLOOMED);
  }

  @Test
  void aCountReadsOnlyTheTail() {
    Query.Result result = query().select(Type.Struct.of()).read(FILE);

    assertThat(result.rows()).hasSize(ROWS);
    assertThat(result.file().reads).isOne();
  }

  @Test
  void aScanMergesNeighbouringChunksAndHoldsLessThanARowGroup() {
    Query.Result result = query().read(FILE);

    assertThat(result.counts().bytesSkipped()).isZero();
    assertThat(result.file().largestRead).isLessThan(FILE.length / 4 / 2);
    Query narrow = query().select(Type.Struct.of(SORTED, SHUFFLED, WORD));
    assertThat(narrow.read(FILE).file().reads).isEqualTo(1 + 4);
  }

  @Test
  void aLookupReadsOnePageOfEachColumn() {
    Query.Result result = query().where(1, Condition.equalTo(43_210L)).read(FILE);

    assertThat(result.column(1)).containsExactly(43_210L);
    assertThat(result.counts().rowGroupsRead()).isOne();
    assertThat(result.counts().rowGroupsSkipped()).isEqualTo(3);
    assertThat(result.counts().bytesRead()).isLessThan(FILE.length / 75);
    assertThat(result.counts().bytesRead() + result.counts().bytesSkipped())
        .isEqualTo(query().read(FILE).counts().bytesRead());
  }

  @Test
  void thePageIndexServesAlternativesOnDifferentColumns() {
    Filter either =
        Filter.or(
            new Predicate(SORTED, Condition.equalTo(7L)),
            new Predicate(PAYLOAD, Condition.isNull()));
    Query.Result result = query().where(either).read(FILE);

    assertThat(result.column(1)).containsExactly(7L);
    assertThat(result.file().bytesRead).isLessThan(FILE.length / 50);
  }

  @Test
  void otherColumnsAreFetchedOnlyWhereARowSurvives() {
    Query.Result result = query().where(2, Condition.equalTo(shuffle(777))).read(FILE);

    assertThat(result.column(1)).containsExactly(777L);
    assertThat(result.counts().bytesRead()).isLessThan(ROWS * 8 + FILE.length / 70);
  }

  @Test
  void aDictionaryRulesOutARowGroup() {
    Query.Result result = query().where(3, Condition.equalTo(Bytes.utf8("middle"))).read(FILE);

    assertThat(result.column(1)).containsExactly(50_000L);
    assertThat(result.counts().rowGroupsSkipped()).isEqualTo(3);
  }

  @Test
  void aBloomFilterRulesOutARowGroup() {
    Query.Result result = query().where(5, Condition.equalTo(shuffle(777))).read(FILE);

    assertThat(result.column(1)).containsExactly(777L);
    assertThat(result.counts().rowGroupsSkipped()).isEqualTo(3);
  }

  @Test
  void pagesOfDeletedRowsAreNotFetched() {
    Positions deleted = Positions.of(LongStream.range(10, ROWS).toArray());
    Query.Result result = query().without(deleted).read(FILE);

    assertThat(result.rows()).hasSize(10);
    assertThat(result.counts().bytesRead()).isLessThan(FILE.length / 75);
  }

  @Test
  void takesAListOf100000Values() {
    List<Long> values = LongStream.range(0, 100_000).map(i -> i * 5).boxed().toList();
    Query query = query().select(Type.Struct.of(SHUFFLED)).where(2, Condition.in(values));

    assertThat(query.read(FILE).column(2)).hasSize(ROWS / 5).allMatch(v -> (Long) v % 10 == 0);
  }

  @Test
  void takes10000Alternatives() {
    List<Filter> pairs = new ArrayList<>();
    for (int row = 0; row < ROWS; row += 8) {
      pairs.add(
          Filter.and(
              new Predicate(SORTED, Condition.equalTo((long) row)),
              new Predicate(SHUFFLED, Condition.equalTo(shuffle(row % 16 == 0 ? row : row - 8)))));
    }
    Query query = query().select(Type.Struct.of(SORTED)).where(Filter.or(pairs));

    assertThat(query.read(FILE).column(1)).hasSize(ROWS / 16).allMatch(v -> (Long) v % 16 == 0);
  }
}
