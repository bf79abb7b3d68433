package io.serac.it.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.it.lake.Engine;
import io.serac.it.lake.HiveSession;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A database of plain Spark's catalog, beside a {@link Lake} that both engines read. */
final class Sources {
  final Lake lake;
  final HiveSession hive;

  Sources(Path folder) {
    hive = HiveSession.plain(folder.resolve("hive"));
    lake = new Lake(folder.resolve("lake"), Mode.V2_COW);
  }

  /** Runs statements in the lake, where {@code $} stands for the Hive database. */
  void run(String... statements) {
    Stream.of(statements).forEach(sql -> lake.run(Engine.SERAC, expand(sql)));
  }

  List<String> rows(String sql) {
    return lake.query(Engine.SERAC, expand(sql)).rows();
  }

  /** Both engines read from the table what Spark reads from the source. */
  void assertSame(String source, String table, String filter) {
    assertThat(lake.agreedRows("SELECT * FROM " + table + " WHERE " + filter))
        .isNotEmpty()
        .isEqualTo(rows("SELECT * FROM " + source + " WHERE " + filter));
    lake.assertWhole(table);
  }

  void assertRefused(String sql, String... causes) {
    assertThatThrownBy(() -> run(sql))
        .hasMessageStartingWith("[SERAC_MIGRATION_REFUSED]")
        .hasMessageContainingAll(causes);
  }

  private String expand(String sql) {
    return sql.replace("$", "spark_catalog." + hive.database());
  }
}
