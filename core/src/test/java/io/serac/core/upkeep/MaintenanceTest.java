package io.serac.core.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.codec.ManifestLists;
import io.serac.core.maintenance.CleanupProperties;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.option.TableProperties;
import io.serac.core.toy.Upkeep;
import io.serac.core.upkeep.Finding.Verdict;
import io.serac.core.upkeep.Remedy.Action;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MaintenanceTest {
  private static final String ENABLED = MaintenanceProperties.ENABLED.key();
  private static final String AGE = CleanupProperties.MAX_SNAPSHOT_AGE.key();

  @Test
  void manyUpsertsLeaveEverythingBoundedAtABoundedCost() throws InterruptedException {
    int upserts = Boolean.getBoolean("serac.long") ? 1000 : 200;
    long rows = 100L * upserts;
    CountedTable table =
        new CountedTable(
            Map.of(
                ENABLED, "true", AGE, "1000", TableProperties.PREVIOUS_VERSIONS_MAX.key(), "20"));
    for (int i = 0; i < 4; i++) {
      table.append(rows / 4);
    }
    int quiet = 0;
    for (int i = 0; i < upserts; i++) {
      table.pass(100);
      TableMetadata committed = table.upsert(20);
      quiet += table.storage.readsDuring(() -> table.maintainAfter(committed)).isEmpty() ? 1 : 0;

      Snapshot head = committed.snapshotOf(Ref.MAIN);
      assertThat(head.total("data-files").orElseThrow()).isLessThan(35);
      assertThat(head.total("delete-files").orElseThrow()).isLessThan(35);
      assertThat(head.total("records").orElseThrow()).isLessThan(rows * 113 / 100);
      assertThat(committed.snapshots()).hasSizeLessThan(30);
      assertThat(ManifestLists.read(table.storage, head)).hasSizeLessThan(40);
      assertThat(table.storage.paths()).hasSizeLessThan(220);
    }

    assertThat(CountedTable.liveRows(table.files())).isEqualTo(rows);
    assertThat(table.files()).allMatch(file -> table.storage.exists(file.path()));
    assertThat(quiet).isGreaterThan(upserts * 85 / 100);
    // The loaded files are joined once; then ten rows for each deleted, and a few for each added.
    assertThat(table.rewrittenRows).isBetween(rows, 20L * 20 * upserts);
  }

  @Test
  void appendedRowsAreRewrittenALogarithmicNumberOfTimes() {
    CountedTable table = new CountedTable(Map.of(ENABLED, "true", AGE, "0"));
    for (int i = 0; i < 100; i++) {
      table.maintainAfter(table.append(10));
    }

    assertThat(table.files()).hasSizeLessThan(20);
    assertThat(table.rewrittenRows).isLessThanOrEqualTo(3 * 100 * 10);
  }

  @Test
  void onlyKeyedTablesMaintainThemselvesByDefault() {
    String keyed = "serac.upsert.enabled";
    assertThat(MaintenanceProperties.isAutomatic(Map.of())).isFalse();
    assertThat(MaintenanceProperties.isAutomatic(Map.of(keyed, "true"))).isTrue();
    assertThat(MaintenanceProperties.isAutomatic(Map.of(keyed, "true", ENABLED, "false")))
        .isFalse();
  }

  @Test
  void oneLargeDeleteIsFoldedInAtOnce() {
    CountedTable table = new CountedTable(Map.of(ENABLED, "true"));
    table.append(50_000);
    table.maintainAfter(table.upsert(10_000));

    assertThat(table.files()).hasSize(2).allMatch(file -> file.deletes().isEmpty());
  }

  @Test
  void anAutomaticRunKeepsWhatWasCurrentWithinTheRetention() throws InterruptedException {
    CountedTable table = new CountedTable(Map.of(ENABLED, "true", AGE, "1000"));
    long older = table.append(1).snapshotOf(Ref.MAIN).id();
    table.pass(5000);
    long idle = table.append(1).snapshotOf(Ref.MAIN).id();
    table.pass(5000);
    for (int i = 0; i < 14; i++) {
      table.append(1);
    }

    Maintenance.automatic(table.client.load(), table).treat(Check.SNAPSHOTS);

    assertThat(table.client.load().snapshots()).containsKey(idle).doesNotContainKey(older);
  }

  @Test
  void aRetentionThatIsLengthenedDuringARunIsKept() throws InterruptedException {
    CountedTable table = new CountedTable(Map.of(ENABLED, "true", AGE, "0"));
    for (int i = 0; i < 20; i++) {
      table.append(1);
      table.pass(10);
    }
    Maintenance run = Maintenance.automatic(table.client.load(), table);
    table.client.update(new Update.SetProperties(Map.of(AGE, "60000")));

    assertThat(run.treat(Check.SNAPSHOTS).detail()).startsWith("Expired 0 ");
    assertThat(table.client.load().snapshots()).hasSize(20);
  }

  @Test
  void theBudgetLimitsWhatIsRewritten() {
    CountedTable table = new CountedTable(Map.of());
    for (int i = 0; i < 8; i++) {
      table.append(1);
    }

    assertThat(table.visit(0).treat(Check.SMALL_FILES).action()).isEqualTo(Action.SKIPPED);
    assertThat(table.visit(3 * CountedTable.ROW_BYTES).treat(Check.SMALL_FILES).action())
        .isEqualTo(Action.PARTIAL);
    assertThat(table.rewrittenRows).isEqualTo(3);
    assertThat(table.visit(1000).treat(Check.SMALL_FILES).action()).isEqualTo(Action.DONE);
    assertThat(table.visit(1000).treat(Check.SMALL_FILES).action()).isEqualTo(Action.NONE);
  }

  @Test
  void manyManifestsOfLargeFilesAreJoined() {
    CountedTable table = new CountedTable(Map.of());
    for (int i = 0; i < 25; i++) {
      table.append(1_000_000);
    }

    assertThat(table.visit(Long.MAX_VALUE).treat(Check.MANIFESTS).detail())
        .isEqualTo("Rewrote 25 manifests as 1.");
    assertThat(table.visit(0).examine(Check.SMALL_FILES).verdict()).isEqualTo(Verdict.OK);
  }

  @Test
  void whatTheUserKeepsIsReportedAndLeft() throws InterruptedException {
    CountedTable table = new CountedTable(Map.of(AGE, "0", "gc.enabled", "false"));
    table.client.run(new Upkeep.Tag("old", table.append(100).snapshotOf(Ref.MAIN).id()));
    table.upsert(50);
    table.pass(10);
    Maintenance visit = table.visit(Long.MAX_VALUE);
    visit.treat(Check.DELETED_ROWS);

    assertThat(visit.treat(Check.SNAPSHOTS).detail()).contains("gc.enabled");
    assertThat(visit.treat(Check.PINNED_STORAGE).action()).isEqualTo(Action.SKIPPED);
    assertThat(visit.examine(Check.PINNED_STORAGE).sql()).endsWith("DROP TAG `old`");
    assertThat(table.client.load().snapshots()).hasSize(3);
  }

  @Test
  void tuningPrefersTheSmallestThatReadsAboutAsFast() {
    Trial present = trial(1000, 100);
    Trial smaller = trial(900, 110);

    assertThat(present.orBestOf(List.of(trial(500, 200), smaller, trial(950, 50))))
        .isEqualTo(smaller);
    assertThat(present.orBestOf(List.of(trial(990, 50)))).isEqualTo(present);
  }

  private static Trial trial(long bytes, long readMillis) {
    return new Trial("", "", Map.of(), bytes, 0, readMillis * 1_000_000);
  }
}
