package io.serac.spark.rowlevel;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ColumnStats;
import io.serac.core.metadata.ContentFile;
import io.serac.core.type.Field;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.testing.Lake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Copying row groups as bytes must give what encoding them would, and not decode them. */
class RowGroupCopyTest {
  private static final String ROWS =
      """
      SELECT id, int(id % 7) AS n, 'text ' || id AS s, if(id = 4500, double('NaN'), id / 2) AS d,
        cast(id AS DECIMAL(30, 2)) AS wide, if(id % 3 = 0, NULL, named_struct('x', id, 'ys', array(id, NULL))) AS nested
      FROM range(0, 6000, 1, 1)""";

  private Lake lake;

  @BeforeEach
  void start(@TempDir Path warehouse) {
    lake = Lake.in(warehouse);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET TBLPROPERTIES ('comment' = 'nothing else')",
        "RENAME COLUMN nested.x TO z",
        "ALTER COLUMN n TYPE BIGINT",
        "ADD COLUMN added INT FIRST",
        "DROP COLUMN nested.ys",
        "SET TBLPROPERTIES ('write.parquet.compression-codec' = 'snappy')"
      })
  void rowsLineageAndStatisticsAreThoseOfAFullRewrite(String change) throws Exception {
    for (String table : List.of("copied", "encoded")) {
      create(table);
      lake.run(
          "SET spark.serac.copyRowGroups.enabled=" + table.equals("copied"),
          "ALTER TABLE %s %s".formatted(table, change),
          "UPDATE %s SET s = 'changed' WHERE id = 3000".formatted(table),
          "DELETE FROM %s WHERE id IN (0, 5999)".formatted(table));
    }
    String all = "SELECT *, _pos, _row_id, _last_updated_sequence_number FROM ";
    assertThat(lake.rows(all + "copied")).hasSize(5998).isEqualTo(lake.rows(all + "encoded"));
    assertThat(statistics("copied")).isEqualTo(statistics("encoded"));
    // Spark's own reader finds these through the copied page indexes and bloom filters.
    String byKey = "SELECT id FROM parquet.`%s` WHERE s = 'text 1500' OR id = 4999";
    assertThat(lake.rows(byKey.formatted(onlyFile("copied").path())))
        .containsExactly("1500", "4999");
  }

  @Test
  void anUntouchedRowGroupIsNotDecoded() throws Exception {
    create("t");
    damageFirstPage(onlyFile("t"));

    lake.run("SET spark.serac.copyRowGroups.enabled=false");
    assertThatThrownBy(() -> lake.run("DELETE FROM t WHERE id = 5999"))
        .hasStackTraceContaining("SERAC_CORRUPT_FILE");
    lake.run("RESET spark.serac.copyRowGroups.enabled", "DELETE FROM t WHERE id = 5999");
    assertThat(onlyFile("t").recordCount()).isEqualTo(5999);
  }

  @Test
  void rowsThatChangeAgainDoNotHaveTheRowsBeforeThemDecoded() throws Exception {
    lake.run(
        "CREATE TABLE t (id BIGINT) TBLPROPERTIES ('write.parquet.row-group-size-bytes' = '100000',"
            + " 'write.parquet.page-row-limit' = '200', 'write.parquet.compression-codec' = 'uncompressed')",
        "INSERT INTO t SELECT id FROM range(0, 10000, 1, 1)");
    assertThat(onlyFile("t").splitOffsets()).hasSize(1);

    lake.run("DELETE FROM t WHERE id = 9500");
    assertThat(lake.rows("SELECT count(*) FROM t WHERE _pos = id - int(id > 9500)"))
        .containsExactly("9999");
    damageFirstPage(onlyFile("t"));
    lake.run("DELETE FROM t WHERE id = 9400");

    assertThat(onlyFile("t").recordCount()).isEqualTo(9998);
    assertThat(onlyFile("t").splitOffsets()).hasSize(2);
  }

  /** This lies in the first page of the column id, whose checksum no reader would then accept. */
  private static void damageFirstPage(ContentFile file) throws Exception {
    Path stored = Path.of(file.path().replaceFirst("^file:", ""));
    byte[] bytes = Files.readAllBytes(stored);
    bytes[(int) (file.splitOffsets().get(0) + 100)] ^= 1;
    Files.write(stored, bytes);
  }

  private void create(String table) throws Exception {
    lake.run(
        ("CREATE TABLE %s TBLPROPERTIES ('format-version' = '3', 'write.parquet.row-group-size-bytes' = '16000',"
                + " 'write.parquet.page-row-limit' = '200', 'write.parquet.bloom-filter-enabled.column.s' = 'true') AS %s")
            .formatted(table, ROWS));
    assertThat(onlyFile(table).splitOffsets()).hasSizeGreaterThan(3);
  }

  private ContentFile onlyFile(String name) throws Exception {
    LoadedTable table = lake.table(name);
    Set<Integer> ids = table.schema().allFields().stream().map(Field::id).collect(toSet());
    return Iterables.getOnlyElement(
            table.planner().plan(table.pin().snapshot(), Filter.allRows(), ids).files())
        .file();
  }

  private Map<Integer, ColumnStats> statistics(String table) throws Exception {
    return Map.copyOf(
        Maps.transformValues(
            onlyFile(table).stats(),
            stats ->
                new ColumnStats(
                    null,
                    stats.valueCount(),
                    stats.nullCount(),
                    stats.nanCount(),
                    stats.lower(),
                    stats.upper())));
  }
}
