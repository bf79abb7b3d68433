package io.serac.it.migration;

import static org.assertj.core.api.Assertions.as;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import com.google.common.base.Splitter;
import io.serac.it.lake.HiveSession;
import io.serac.it.lake.SharedSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogEvent;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogEventListener;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogWithListener;
import org.apache.spark.sql.catalyst.catalog.RenameTableEvent;
import org.apache.spark.sql.catalyst.catalog.TableEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The procedures that swap names in the metastore. */
@ExtendWith(SharedSpark.class)
class MigrateIT {
  @TempDir Path folder;

  /** Nothing catches an error of this kind, so no code runs after it, as after a kill. */
  private static final class Killed extends VirtualMachineError {
    private static final long serialVersionUID = 1L;
  }

  @ParameterizedTest
  @ValueSource(strings = {"hive", "filesystem"})
  void migratesAndUndoes(String type) {
    HiveSession db =
        HiveSession.withSerac(
            folder.resolve("db"), Map.of("type", type, "warehouse", folder + "/lake"));
    db.run(
        "CREATE TABLE t (id INT, p INT) USING parquet PARTITIONED BY (p)"
            + " TBLPROPERTIES ('TRANSLATED_TO_EXTERNAL' = 'TRUE', 'external.table.purge' = 'true')",
        "INSERT INTO t VALUES (1, 1), (2, 2)",
        "CACHE TABLE t");
    assertThat(db.rows("CALL system.migrate('t')")).containsExactly("2");
    db.run("UPDATE t SET id = 10 WHERE id = 1", "INSERT INTO t_backup_ VALUES (4, 3)");
    assertThat(db.rows("SELECT sum(id) FROM t")).containsExactly("12");
    assertThatThrownBy(() -> db.run("CALL system.migrate('t', drop_backup => true)"))
        .hasMessageContainingAll("SERAC_MIGRATION_REFUSED", "newer files");
    assertThat(db.rows("SHOW TBLPROPERTIES t_backup_"))
        .noneMatch(row -> row.contains("external.table.purge") || row.contains("TRANSLATED"));

    assertThatThrownBy(() -> db.run("CALL system.undo_migrate('t', keep_as => 't')"))
        .hasMessageContaining("SERAC_TABLE_EXISTS");
    assertThat(db.rows("CALL system.undo_migrate('t')"))
        .singleElement(as(STRING))
        .endsWith(".t_serac_");
    assertThat(db.rows("SELECT (SELECT sum(id) FROM t), (SELECT sum(id) FROM t_serac_)"))
        .containsExactly("7|12");
    assertThat(db.rows("DESCRIBE EXTENDED t"))
        .contains(
            "Type|MANAGED|",
            "Table Properties|[TRANSLATED_TO_EXTERNAL=TRUE, external.table.purge=true]|");
  }

  @Test
  void aCallThatIsKilledAtAnyStepIsFinishedByTheNext() {
    HiveSession db = HiveSession.withSerac(folder);
    db.run("CREATE TABLE t USING parquet AS SELECT 7 id");
    int steps = 0;
    while (isKilled(db, "CALL system.migrate('t')", ++steps)) {
      assertReadable(db);
      db.run("CALL system.migrate('t')");
      assertThat(db.rows("SELECT id, _pos FROM t")).containsExactly("7|0");
      if (isKilled(db, "CALL system.undo_migrate('t')", steps)) {
        assertReadable(db);
        db.run("CALL system.undo_migrate('t')");
      }
      db.run("DROP TABLE t_serac_ PURGE");
      assertThat(db.rows("DESCRIBE EXTENDED t")).contains("Type|MANAGED|", "Provider|parquet|");
    }
    assertThat(steps).as("before and after each of three changes").isEqualTo(7);

    assertThat(isKilled(db, "CALL system.migrate('t', drop_backup => true)", 2)).isTrue();
    db.run("CALL system.migrate('t', drop_backup => true)");
    assertThat(db.rows("SHOW TABLES")).hasSize(1);
    assertThat(db.rows("SELECT id FROM t")).containsExactly("7");
    assertThatThrownBy(() -> db.run("CALL system.undo_migrate('t')"))
        .hasMessageContaining("SERAC_MIGRATION_REFUSED");
    db.run("DROP TABLE t PURGE");
    assertThat(folder.resolve("t")).isDirectoryNotContaining("glob:**.parquet");
  }

  private static void assertReadable(HiveSession db) {
    String name = db.spark().catalog().tableExists("t") ? "t" : "t_backup_";
    assertThat(db.rows("SELECT id FROM " + name)).containsExactly("7");
  }

  private static boolean isKilled(HiveSession db, String call, int step) {
    AtomicInteger seen = new AtomicInteger();
    try {
      watch(
          db,
          call,
          event -> {
            if (seen.incrementAndGet() == step) {
              throw new Killed();
            }
          });
      return false;
    } catch (Killed e) {
      return true;
    }
  }

  /**
   * Runs a call, and reports what it is about to change in the metastore and what it has changed.
   */
  private static void watch(HiveSession db, String call, Consumer<ExternalCatalogEvent> action) {
    ExternalCatalogWithListener catalog = db.spark().sharedState().externalCatalog();
    ExternalCatalogEventListener listener =
        event -> {
          if (event instanceof TableEvent change && change.database().equals(db.database())) {
            action.accept(event);
          }
        };
    catalog.addListener(listener);
    try {
      db.run(call);
    } finally {
      catalog.removeListener(listener);
    }
  }

  @Test
  void aWriteDuringTheCallLeavesTheSourceAsItWas() {
    HiveSession db = HiveSession.withSerac(folder);
    db.run("CREATE TABLE t USING parquet AS SELECT 1 id");
    Consumer<ExternalCatalogEvent> lateWriter =
        event -> {
          if (event instanceof RenameTableEvent rename && rename.name().equals("t")) {
            db.spark().sql("SELECT 2 id").write().mode("append").parquet(folder + "/t");
          }
        };
    assertThatThrownBy(() -> watch(db, "CALL system.migrate('t')", lateWriter))
        .hasMessageContaining("SERAC_COMMIT_CONFLICT");
    assertThat(db.rows("SELECT id FROM t")).containsExactly("1", "2");
    assertThat(db.rows("DESCRIBE EXTENDED t"))
        .contains("Type|MANAGED|")
        .noneMatch(row -> row.contains("serac."));
  }

  @Test
  void aNamespaceGoesOnPastARefusalAndCanBeRunAgain() {
    HiveSession db = HiveSession.withSerac(folder);
    db.run(
        "CREATE TABLE a USING parquet AS SELECT 1 id",
        "CREATE TABLE b USING json PARTITIONED BY (p) AS SELECT 2 id, 1 p",
        "CREATE TABLE c USING orc AS SELECT 4 id",
        "CREATE VIEW v AS FROM a UNION ALL SELECT id FROM b UNION ALL FROM c");
    assertThat(isKilled(db, "CALL system.migrate('c', backup_table_name => 'old')", 4)).isTrue();
    assertThat(statuses(db, ", dry_run => true"))
        .containsExactly("a ready", "b refused", "c ready", "v skipped");
    assertThat(statuses(db, ""))
        .containsExactly("a migrated", "b refused", "c migrated", "v skipped");
    assertThat(statuses(db, ", rewrite => true"))
        .containsExactly("a already_migrated", "b migrated", "c already_migrated", "v skipped");
    db.run("DROP TABLE a_backup_ PURGE", "DROP TABLE old PURGE", "UPDATE b SET id = 8");
    assertThat(db.rows("SELECT sum(id) FROM v")).containsExactly("13");

    db.run("INSERT INTO b_backup_ VALUES (3, 1)");
    assertThatThrownBy(() -> db.run("CALL system.migrate('b', drop_backup => true)"))
        .hasMessageContainingAll("SERAC_MIGRATION_REFUSED", "newer files");
  }

  private static List<String> statuses(HiveSession db, String arguments) {
    return db
        .rows("CALL system.migrate_namespace('" + db.database() + "'" + arguments + ")")
        .stream()
        .map(row -> String.join(" ", Splitter.on('|').splitToList(row).subList(0, 2)))
        .toList();
  }

  @Test
  void anotherTableUnderTheBackupsNameIsNotTakenForIt() {
    HiveSession db = HiveSession.withSerac(folder);
    db.run(
        "CREATE TABLE a (id INT) USING parquet",
        "CREATE TABLE b (id INT) USING parquet",
        "CALL system.migrate('a', backup_table_name => 'old')",
        "DROP TABLE old",
        "CALL system.migrate('b', backup_table_name => 'old')");
    for (String call : List.of("CALL system.sync_files('a')", "CALL system.undo_migrate('a')")) {
      assertThatThrownBy(() -> db.run(call))
          .hasMessageContainingAll("SERAC_MIGRATION_REFUSED", "is gone");
    }
  }

  @Test
  void anotherTableUnderTheSourcesNameIsNotTakenForALostBackup() {
    Sources db = new Sources(folder);
    db.run(
        "CREATE TABLE $.t USING parquet AS SELECT 1 id",
        "CALL system.migrate('$.t')",
        "DROP TABLE $.t_backup_",
        "CREATE TABLE $.t (id INT) USING parquet LOCATION '" + folder.resolve("other") + "'");
    assertThatThrownBy(() -> db.run("CALL system.undo_migrate('$.t')"))
        .hasMessageContainingAll("SERAC_MIGRATION_REFUSED", "is gone");
  }

  @Test
  void migratesIntoAnotherCatalog() {
    Sources db = new Sources(folder);
    String table = db.hive.database() + ".t";
    db.run("CREATE TABLE $.t USING parquet AS SELECT 1 id", "CALL system.migrate('$.t')");
    db.assertSame("$.t_backup_", table, "true");

    String first = db.rows("SELECT file FROM " + table + ".metadata_log_entries").get(0);
    db.run(
        "CALL system.register_table('%s_stale', '%s')".formatted(table, first),
        "ALTER TABLE " + table + " CREATE TAG later");
    assertThatThrownBy(() -> db.run("CALL system.undo_migrate('" + table + "', 't_stale')"))
        .hasMessageContaining("SERAC_TABLE_EXISTS");

    assertThat(db.rows("CALL system.undo_migrate('" + table + "')"))
        .containsExactly("spark_catalog." + table + "|serac." + table);
    db.run("INSERT INTO $.t VALUES (2)", "CALL system.sync_files('" + table + "')");
    db.assertSame("$.t", table, "id = 2");
  }
}
