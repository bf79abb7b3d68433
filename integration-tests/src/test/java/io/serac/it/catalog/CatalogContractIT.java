package io.serac.it.catalog;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Iterables;
import com.google.common.reflect.Reflection;
import io.serac.core.catalog.Catalog;
import io.serac.core.catalog.DroppedTable;
import io.serac.core.catalog.Drops;
import io.serac.core.catalog.TableName;
import io.serac.core.maintenance.DroppedPurge;
import io.serac.core.metadata.TableMetadata;
import io.serac.it.catalog.CatalogFixture.Trait;
import io.serac.it.lake.SharedSpark;
import io.serac.spark.SeracCatalog;
import io.serac.spark.catalog.Tables;
import io.serac.spark.maintenance.Cleanups;
import java.io.File;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What every type of catalog does, with Iceberg's client on the same tables. */
@ParameterizedClass(name = "{0}")
@MethodSource("io.serac.it.catalog.CatalogFixture#all")
@ExtendWith(SharedSpark.class)
class CatalogContractIT {
  private final CatalogFixture fixture;
  private Map<String, String> options;
  private Client serac;
  private Client iceberg;
  private String db;

  CatalogContractIT(CatalogFixture fixture) {
    this.fixture = fixture;
  }

  @BeforeEach
  void connect(@TempDir Path folder) {
    options = fixture.options().apply(folder);
    serac = Client.serac(options);
    db = serac.enterNewNamespace();
    iceberg = Client.iceberg(options).run("USE " + db);
  }

  @Test
  void eachEngineChangesTheOthersTables() {
    iceberg.run("CREATE TABLE theirs PARTITIONED BY (id) AS SELECT 1 id, array(1) gone, 'a' v");
    serac.run(
        "CREATE TABLE ours TBLPROPERTIES ('write.metadata.compression-codec' = 'gzip') AS SELECT id, v FROM theirs",
        "ALTER TABLE theirs DROP COLUMN gone",
        "INSERT INTO theirs VALUES (2, 'b')");
    iceberg.run("INSERT INTO ours SELECT * FROM theirs");

    for (Client client : List.of(serac, iceberg)) {
      assertThat(client.rows("SELECT * FROM ours")).containsExactly("1|a", "1|a", "2|b");
      assertThat(client.names("SHOW TABLES")).containsExactly("ours", "theirs");
    }
    assertThat(serac.rows("SELECT count(*) FROM " + db + ".ours.snapshots")).containsExactly("2");
    serac.refuses("TABLE_OR_VIEW_ALREADY_EXISTS", "CREATE TABLE theirs (a INT)");
    serac.refuses("TABLE_OR_VIEW_NOT_FOUND", "SELECT * FROM absent");
  }

  @Test
  void concurrentWritersLoseNoCommit() throws Exception {
    serac.run(
        "CREATE TABLE t (w INT) TBLPROPERTIES ('commit.retry.num-retries' = '200', 'commit.retry.min-wait-ms' = '5', 'commit.retry.max-wait-ms' = '50')");
    Client second = Client.serac(options).run("USE " + db);
    Client third = fixture.has(Trait.SAFE_PEER) ? iceberg : serac;

    Together.run(() -> write(serac, 1), () -> write(second, 2), () -> write(third, 3));

    assertThat(iceberg.rows("SELECT * FROM t")).containsExactly("1", "1", "2", "2", "3", "3");
    assertThat(iceberg.rows("SHOW TBLPROPERTIES t"))
        .filteredOn(row -> row.startsWith("mark."))
        .hasSize(24);
  }

  /** Changes of properties need no job, so they collide far more often than inserts do. */
  private static void write(Client client, int writer) {
    for (int i = 0; i < 8; i++) {
      client.run("ALTER TABLE t SET TBLPROPERTIES ('mark.%d.%d' = 'x')".formatted(writer, i));
    }
    client.run("INSERT INTO t VALUES (" + writer + ")", "INSERT INTO t VALUES (" + writer + ")");
  }

  @Test
  void oneOfTwoCreatorsWins() throws Exception {
    List<String> outcomes = new CopyOnWriteArrayList<>();
    Function<String, Runnable> create =
        column ->
            () -> {
              try {
                serac.run("CREATE TABLE t (" + column + " INT)");
                outcomes.add(column);
              } catch (Exception e) {
                assertThat(e).hasMessageContaining("[TABLE_OR_VIEW_ALREADY_EXISTS]");
              }
            };

    Together.run(create.apply("a"), create.apply("b"));

    assertThat(iceberg.spark().sql("SELECT * FROM t").columns())
        .containsExactlyElementsOf(outcomes);
  }

  @Test
  void aRenamedTableKeepsItsFolderAndFreesItsName() {
    serac.run("CREATE TABLE t AS SELECT 1 a");
    if (!fixture.has(Trait.RENAMES)) {
      serac.refuses("SERAC_UNSUPPORTED_FEATURE", "ALTER TABLE t RENAME TO u");
      return;
    }
    Path folder = serac.folderOf("t");
    String other = Client.serac(options).enterNewNamespace();
    serac.run("ALTER TABLE t RENAME TO u", "CREATE TABLE t (b INT)");
    serac.refuses("TABLE_OR_VIEW_ALREADY_EXISTS", "ALTER TABLE u RENAME TO t");
    serac.refuses("SERAC_NAMESPACE_NOT_FOUND", "ALTER TABLE u RENAME TO absent.u");
    serac.run("ALTER TABLE u RENAME TO lake." + other + ".u");

    assertThat(serac.folderOf(other + ".u")).isEqualTo(folder).isNotEqualTo(serac.folderOf("t"));
    serac.run("DROP TABLE t PURGE");
    assertThat(iceberg.rows("SELECT * FROM " + other + ".u")).containsExactly("1");
    assertThat(iceberg.names("SHOW TABLES")).isEmpty();
  }

  @Test
  void aPurgeStopsIfTheNameHasPassedToAnotherTable() {
    assumeTrue(fixture.has(Trait.RENAMES));
    serac.run("CREATE TABLE t (a INT)");
    Catalog catalog =
        ((SeracCatalog) serac.spark().sessionState().catalogManager().catalog("lake"))
            .tables()
            .catalog();
    TableName name = new TableName(List.of(db), "t");
    TableMetadata seen = catalog.table(name).current().orElseThrow();
    serac.run("ALTER TABLE t RENAME TO kept", "CREATE TABLE t (b INT)");

    assertThatThrownBy(() -> catalog.purgeTable(name, seen))
        .hasMessageContaining("[SERAC_COMMIT_CONFLICT]");
    assertThat(iceberg.spark().sql("SELECT * FROM kept, t").columns()).containsExactly("a", "b");
  }

  @Test
  void aDroppedTableCanBeRegisteredAndAPurgedOneIsGone() {
    iceberg.run("CREATE TABLE t AS SELECT 1 a");
    Path folder = serac.folderOf("t");
    String file =
        Iterables.getLast(serac.rows("SELECT file FROM " + db + ".t.metadata_log_entries"));
    String register = "CALL system.register_table('%s.%s', '%s')";
    serac.refuses("SERAC_TABLE_EXISTS", register.formatted(db, "t", file));
    if (fixture.has(Trait.RENAMES)) {
      serac.run("DROP TABLE t", register.formatted(db, "t", file));
    }
    serac.run("INSERT INTO t VALUES (2)");
    assertThat(iceberg.rows("SELECT * FROM t")).containsExactly("1", "2");

    serac.run("DROP TABLE t PURGE");

    assertThat(iceberg.names("SHOW TABLES")).isEmpty();
    assertThat(
            folder.toFile().exists()
                ? FileUtils.listFiles(folder.toFile(), null, true)
                : List.<File>of())
        .allMatch(left -> left.getName().endsWith(".crc"), "is a checksum that Hadoop left");
  }

  @Test
  void aDropCanBeTakenBackUntilTheTableIsPurged() {
    String undrop = "CALL system.undrop('t')";
    String purge = "CALL system.purge_dropped(current_timestamp() - INTERVAL 1 HOUR)";
    if (!fixture.has(Trait.REMEMBERS_DROPS)) {
      serac.refuses("SERAC_UNSUPPORTED_FEATURE", undrop);
      serac.refuses("SERAC_UNSUPPORTED_FEATURE", purge);
      return;
    }
    serac.refuses("SERAC_TABLE_NOT_FOUND", undrop);
    serac.run("CREATE TABLE t AS SELECT 1 a", "DROP TABLE t", purge, undrop);
    assertThat(iceberg.rows("SELECT * FROM t")).containsExactly("1");

    File first = fileOf("t");
    serac.run("DROP TABLE t", "CREATE TABLE t AS SELECT 2 a");
    serac.refuses("SERAC_TABLE_EXISTS", undrop);
    assertThat(purgeDropped()).containsExactly("purged");
    assertThat(first).doesNotExist();
    serac.run("DROP TABLE t", undrop);
    assertThat(iceberg.rows("SELECT * FROM t")).containsExactly("2");
  }

  @Test
  void aDroppedTableThatWasRegisteredAgainIsNeitherPurgedNorDoubled() {
    assumeTrue(fixture.has(Trait.REMEMBERS_DROPS) && fixture.has(Trait.RENAMES));
    serac.run("CREATE TABLE t AS SELECT 1 a");
    String file =
        Iterables.getLast(serac.rows("SELECT file FROM " + db + ".t.metadata_log_entries"));
    serac.run(
        "DROP TABLE t",
        "CALL system.register_table('u', '" + file + "')",
        "ALTER TABLE u RENAME TO v");

    serac.refuses("SERAC_TABLE_EXISTS", "CALL system.undrop('t')");
    assertThat(purgeDropped()).containsExactly("It lives on as " + db + ".v.");
    assertThat(iceberg.rows("SELECT * FROM v")).containsExactly("1");
  }

  private List<String> purgeDropped() {
    Tables tables =
        ((SeracCatalog) serac.spark().sessionState().catalogManager().catalog("lake")).tables();
    return new DroppedPurge(ownPartOf(tables.catalog()), Cleanups.of(tables.storage()))
        .run(Instant.MAX).stream()
            .map(result -> requireNonNullElse(result.objection(), "purged"))
            .toList();
  }

  /** A shared metastore holds tables whose folders are gone, and the drops of running tests. */
  private Catalog ownPartOf(Catalog catalog) {
    Drops drops =
        new Drops() {
          @Override
          public List<DroppedTable> named(TableName name) {
            return catalog.drops().named(name);
          }

          @Override
          public List<DroppedTable> all() {
            return catalog.drops().all().stream()
                .filter(dropped -> dropped.name().namespace().equals(List.of(db)))
                .toList();
          }
        };
    return Reflection.newProxy(
        Catalog.class,
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "drops" -> drops;
              case "listNamespaces" ->
                  arguments[0].equals(List.of()) ? List.of(List.of(db)) : List.of();
              default -> method.invoke(catalog, arguments);
            });
  }

  private File fileOf(String table) {
    return new File(serac.rows("SELECT _file FROM " + table).get(0).replaceFirst("^file:/+", "/"));
  }

  @Test
  void namespacesHavePropertiesAndHoldTheirTables() {
    serac.run(
        "ALTER NAMESPACE " + db + " SET PROPERTIES (a = '1', b = '2')",
        "ALTER NAMESPACE " + db + " UNSET PROPERTIES (a)",
        "CREATE TABLE t (a INT)");
    Client reader = fixture.has(Trait.FULL_PEER) ? iceberg : serac;
    assertThat(reader.rows("DESCRIBE NAMESPACE EXTENDED " + db))
        .anyMatch(row -> row.contains("(b,2)"))
        .noneMatch(row -> row.contains("(a,1)"));
    serac.refuses("SCHEMA_ALREADY_EXISTS", "CREATE NAMESPACE " + db);
    serac.refuses("SCHEMA_NOT_EMPTY", "DROP NAMESPACE " + db);
    serac.refuses("SCHEMA_NOT_FOUND", "SHOW TABLES IN absent");
    if (fixture.has(Trait.NESTED_NAMESPACES)) {
      iceberg.run("CREATE NAMESPACE " + db + ".inner");
      assertThat(serac.rows("SHOW NAMESPACES IN " + db)).containsExactly(db + ".inner");
    } else {
      serac.refuses("SERAC_INVALID_NAME", "CREATE NAMESPACE " + db + ".inner");
    }
    assertThat(serac.rows("SHOW NAMESPACES IN lake")).contains(db);

    serac.run("DROP NAMESPACE " + db + " CASCADE");

    assertThat(serac.rows("SHOW NAMESPACES IN lake")).doesNotContain(db);
  }

  @Test
  void namesAreOnlyText() {
    String name = "it's 100%; --";
    if (!fixture.has(Trait.ANY_NAMES)) {
      serac.refuses("SERAC_INVALID_NAME", "CREATE TABLE `" + name + "` (a INT)");
      serac.refuses("TABLE_OR_VIEW_NOT_FOUND", "SELECT * FROM `" + name + "`");
      return;
    }
    serac.run("CREATE TABLE `" + name + "` AS SELECT 1 a");
    assertThat(iceberg.rows("SELECT * FROM `" + name + "`")).containsExactly("1");
    assertThat(serac.names("SHOW TABLES")).containsExactly(name);
  }

  @Test
  void viewsAreSharedAndTakeNamesAsTablesDo() {
    Client peer = fixture.has(Trait.FULL_PEER) ? iceberg : serac;
    serac.run("CREATE TABLE t (a INT)", "CREATE VIEW ours AS SELECT 1 a");
    peer.run("CREATE VIEW theirs AS SELECT 2 a", "CREATE OR REPLACE VIEW ours AS SELECT 3 a");
    assertThat(serac.rows("SELECT * FROM ours UNION ALL SELECT * FROM theirs"))
        .containsExactly("2", "3");

    serac.run(
        "CREATE OR REPLACE VIEW theirs AS SELECT 'x' b",
        "ALTER VIEW theirs RENAME TO moved",
        "DROP VIEW ours");

    assertThat(peer.rows("SELECT b FROM moved")).containsExactly("x");
    assertThat(peer.names("SHOW VIEWS")).containsExactly("moved");
    assertThat(serac.names("SHOW TABLES")).containsExactly("t");
    serac.refuses("SERAC_VIEW_EXISTS", "CREATE TABLE moved (a INT)");
    serac.refuses("SERAC_TABLE_EXISTS", "CREATE VIEW t AS SELECT 1 a");
  }
}
