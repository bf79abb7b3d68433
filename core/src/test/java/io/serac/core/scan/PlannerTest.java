package io.serac.core.scan;

import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.serac.core.commit.Isolation;
import io.serac.core.define.TableDefinition;
import io.serac.core.define.Term;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Condition.Compare;
import io.serac.core.filter.Filter;
import io.serac.core.filter.Match;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.option.TableProperties;
import io.serac.core.toy.AppendStatement;
import io.serac.core.toy.Client;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.toy.MemoryStorage.Kind;
import io.serac.core.toy.OtherEngine;
import io.serac.core.toy.RowStatement;
import io.serac.core.toy.RowStatement.Action;
import io.serac.core.toy.RowStatement.Mode;
import io.serac.core.toy.ToyRow;
import io.serac.core.transform.Temporal;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.core.type.Type.Simple;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlannerTest {
  private final MemoryStorage storage = new MemoryStorage();
  private final Client client = Client.of(storage);
  private TableMetadata table = client.create(2, Map.of());

  @Test
  void readsOnlyTheManifestsThatMayMatchAndThenPrunesByStatistics() {
    appendTenPartitions();
    append(73, 74);
    assertThat(storage.readsDuring(() -> plan(keyIs(11))))
        .containsOnly(entry(Kind.MANIFEST_LIST, 1L), entry(Kind.MANIFEST, 1L));
    assertThat(storage.readsDuring(() -> plan(keyIs(500))))
        .containsOnly(entry(Kind.MANIFEST_LIST, 1L));
    ScanPlan plan = plan(keyIs(73));
    assertThat(keysIn(plan)).containsExactly(73, 74);
    assertThat(plan.skippedFiles()).isEqualTo(10);
    assertThat(plan.skippedBytes()).isEqualTo(plan(Filter.allRows()).bytes() - plan.bytes());
  }

  @Test
  void aLargeManifestIsReadAgainOnlyIfItsOutlineMayMatch() {
    append(IntStream.range(0, 400).map(i -> 10 * i).toArray());
    assertThat(storage.readsDuring(() -> plan(keyIs(15)))).containsEntry(Kind.MANIFEST, 1L);
    // Each range of the outline covers two files: 0 to 10, 20 to 30, and so on.
    assertThat(storage.readsDuring(() -> plan(keyIs(3015)))).doesNotContainKey(Kind.MANIFEST);
    assertThat(IntStream.range(0, 400))
        .allSatisfy(i -> assertThat(keysIn(plan(keyIs(10 * i)))).containsExactly(10 * i));

    table =
        client.update(
            new Update.SetProperties(Map.of(TableProperties.PLANNING_CACHE.key(), "false")));
    assertThat(storage.readsDuring(() -> plan(keyIs(3015)))).containsEntry(Kind.MANIFEST, 1L);
  }

  @Test
  void skipsTheDeleteManifestsOfOtherPartitions() {
    appendTenPartitions();
    table = client.run(new OtherEngine.EqualityDelete(20));
    assertThat(storage.readsDuring(() -> plan(keyIs(11)))).containsEntry(Kind.MANIFEST, 1L);
    assertThat(storage.readsDuring(() -> plan(keyIs(21)))).containsEntry(Kind.MANIFEST, 2L);
  }

  @Test
  void plansAnInListOfAHundredThousand() {
    appendTenPartitions();
    List<Integer> keys = IntStream.range(0, 100_000).mapToObj(i -> 51 + 20 * i).toList();
    assertThat(keysIn(plan(ToyRow.keyIn(keys)))).containsOnly(50, 51, 70, 71, 90, 91);
  }

  @Test
  void plansTenThousandOrs() {
    appendTenPartitions();
    List<Filter> ranges =
        IntStream.range(0, 10_000)
            .mapToObj(
                i ->
                    Filter.and(
                        key(Compare.atLeast(60 + 20 * i)), key(Compare.lessThan(62 + 20 * i))))
            .toList();
    ScanPlan plan = plan(Filter.or(ranges));
    assertThat(keysIn(plan)).containsOnly(60, 61, 80, 81);
    assertThat(plan.files()).allMatch(PlannedFile::allRowsMatch);
  }

  @Test
  void anExclusiveLimitAtMidnightDecidesBothDays() {
    Field time = Field.optional(1, "time", Simple.TIMESTAMP);
    TableMetadata days =
        Client.of(new MemoryStorage())
            .create(
                new TableDefinition(
                    Type.Struct.of(time),
                    List.of(new Term(List.of("time"), Temporal.DAY)),
                    Map.of()));
    FileMatcher matcher =
        new FileMatcher(days, days.schema(), new Filter.Predicate(time, Compare.lessThan(0L)));
    assertThat(matcher.match(Partition.of(0, -1))).isEqualTo(Match.ALL);
    assertThat(matcher.match(Partition.of(0, 0))).isEqualTo(Match.NONE);
  }

  @Test
  void anIncrementalReadHasEachAppendedRowOnceThoughManifestsMergeAndFilesGo() {
    client.update(
        new Update.SetProperties(Map.of(TableProperties.MANIFEST_MERGE_COUNT.key(), "2")));
    long start = append(1).id();
    append(2);
    client.run(
        new RowStatement("u", Action.UPDATE, List.of(2), Mode.COPY_ON_WRITE, Isolation.SNAPSHOT));
    client.run(new OtherEngine.Compaction(1));
    Snapshot end = append(3, 13);
    append(4);
    assertThat(keysIn(planAppends(start, end, Filter.allRows()))).containsExactly(2, 3, 13);
    assertThat(keysIn(planAppends(start, end, keyIs(13)))).containsExactly(13);
    assertThat(planAppends(end.id(), end, Filter.allRows()).files()).isEmpty();
  }

  @Test
  void anIncrementalReadMustStartAtAnAncestor() {
    Snapshot first = append(1);
    Snapshot second = append(2);
    assertFails(
        ErrorCode.SNAPSHOT_NOT_FOUND, () -> planAppends(second.id(), first, Filter.allRows()));
  }

  private void appendTenPartitions() {
    IntStream.range(0, 10).forEach(i -> append(10 * i, 10 * i + 1));
  }

  private Snapshot append(int... keys) {
    table = client.run(AppendStatement.of("a", keys));
    return table.currentSnapshot().orElseThrow();
  }

  private ScanPlan plan(Filter filter) {
    return client.planner(table).plan(table.currentSnapshot().orElseThrow(), filter, Set.of());
  }

  private ScanPlan planAppends(long start, Snapshot end, Filter filter) {
    return client.planner(table).planAppends(start, end, filter, Set.of());
  }

  private List<Integer> keysIn(ScanPlan plan) {
    return plan.files().stream()
        .flatMap(file -> client.files().liveRows(file).stream())
        .map(found -> found.row().key())
        .toList();
  }

  private static Filter keyIs(int key) {
    return key(Condition.equalTo(key));
  }

  private static Filter key(Condition condition) {
    return new Filter.Predicate(ToyRow.KEY, condition);
  }
}
