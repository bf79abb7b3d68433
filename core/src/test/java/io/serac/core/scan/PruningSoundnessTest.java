package io.serac.core.scan;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import io.serac.core.codec.ManifestLists;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Match;
import io.serac.core.filter.RandomFilter;
import io.serac.core.metadata.ColumnStats;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.toy.EdgyValues;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type.Simple;
import io.serac.core.type.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** Pruning never drops a row that passes, and never says that all pass when one does not. */
class PruningSoundnessTest {
  private static final int TABLES = Integer.getInteger("pruning.tables", 200);
  private static final int FILTERS_EACH = 30;

  private final Multiset<String> verdicts = HashMultiset.create();

  @Test
  void holdsForRandomTablesAndFilters() {
    for (long seed = 0; seed < TABLES; seed++) {
      EdgyValues random = new EdgyValues(seed);
      RandomTable table = new RandomTable(random);
      Map<Manifest, List<ManifestEntry>> manifests =
          Maps.toMap(
              ManifestLists.read(
                  table.client.environment().storage(),
                  table.metadata.currentSnapshot().orElseThrow()),
              table.client.planner(table.metadata)::entries);
      List<Field> columns = table.metadata.schema().columns();
      List<List<Object>> rows = table.rowsByPath.values().stream().flatMap(List::stream).toList();
      IntFunction<Object> literals =
          column -> {
            Object stored = random.any(rows).get(column);
            return stored == null || random.below(3) == 0
                ? random.of(columns.get(column).type())
                : stored;
          };
      for (int i = 0; i < FILTERS_EACH; i++) {
        check(seed, table, manifests, RandomFilter.of(random, columns, literals, 2));
      }
    }
    assertThat(verdicts.entrySet())
        .as("each of four judges often gives each of three verdicts")
        .hasSize(12)
        .allMatch(verdict -> verdict.getCount() > TABLES);
  }

  private void check(
      long seed,
      RandomTable table,
      Map<Manifest, List<ManifestEntry>> manifests,
      RandomFilter filter) {
    FileMatcher matcher = new FileMatcher(table.metadata, table.metadata.schema(), filter.filter());
    Map<String, Match> planned = new HashMap<>();
    for (PlannedFile file : table.client.plan(table.metadata, filter.filter())) {
      planned.put(file.path(), file.allRowsMatch() ? Match.ALL : Match.MAYBE);
    }
    manifests.forEach(
        (manifest, entries) -> {
          for (ContentFile file : Lists.transform(entries, ManifestEntry::file)) {
            Map<String, Match> byJudge =
                Map.of(
                    "manifest", matcher.match(manifest),
                    "partition", matcher.match(file.partition()),
                    "file", matcher.match(file),
                    "planner", planned.getOrDefault(file.path(), Match.NONE));
            byJudge.forEach((judge, match) -> verdicts.add(judge + match));
            for (List<Object> row : table.rowsByPath.get(file.path())) {
              Match wrong = filter.passes().test(row) ? Match.NONE : Match.ALL;
              assertThat(byJudge.containsValue(wrong))
                  .withFailMessage(
                      () ->
                          "Seed %d: %s for %s on %s in %s"
                              .formatted(seed, byJudge, filter.filter(), row, file))
                  .isFalse();
            }
          }
        });
  }

  @Test
  void uuidBoundsProveNothingBecauseSomeWritersOrderThemSigned() {
    Bytes low = Values.fromUuid(new UUID(1, 0));
    Bytes high = Values.fromUuid(new UUID(-1, 0));
    Condition isLow = Condition.equalTo(low);
    assertThat(isLow.match(new ColumnStats(null, 2L, 0L, null, high, low).range(Simple.UUID, 2)))
        .isEqualTo(Match.MAYBE);
    assertThat(isLow.match(new Manifest.FieldSummary(false, false, high, low).range(Simple.UUID)))
        .isEqualTo(Match.MAYBE);
  }

  @Test
  void valuesThatWereNotCountedAreNulls() {
    ColumnStats underNullStruct =
        new ColumnStats(null, 1L, 0L, null, Values.encode(5), Values.encode(5));
    assertThat(Condition.isNull().match(underNullStruct.range(Simple.INT, 2)))
        .isEqualTo(Match.MAYBE);
    assertThat(Condition.isNull().match(underNullStruct.range(Simple.INT, 1)))
        .isEqualTo(Match.NONE);
  }
}
