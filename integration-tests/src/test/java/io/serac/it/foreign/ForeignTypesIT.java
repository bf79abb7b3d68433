package io.serac.it.foreign;

import static io.serac.it.foreign.ForeignCommit.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Columns of the format's types that Spark lacks, which only another engine can create. */
@ExtendWith(SharedSpark.class)
class ForeignTypesIT {
  private static final String KEY = "f79c3e09-677c-4bbd-a479-3f349cb785e7";
  private static final String OTHER_KEY = "00000000-0000-4000-8000-000000000001";

  private Lake lake;

  @BeforeEach
  void createTable(@TempDir Path folder) {
    lake = new Lake(folder, Mode.V3_COW);
    lake.run(Engine.SERAC, "CREATE TABLE t (id INT)");
  }

  @Test
  void uuidsAreTextAndFixedValuesAreBytes() throws IOException {
    lake.load("t")
        .updateSchema()
        .addColumn("key", Types.UUIDType.get())
        .addColumn("code", Types.FixedType.ofLength(2))
        .addColumn("later", Types.UnknownType.get())
        .commit();
    new ForeignCommit(lake.load("t"))
        .insert(row(1, UUID.fromString(KEY), new byte[] {1, -1}))
        .commit();
    lake.run(Engine.SERAC, "INSERT INTO t VALUES (2, '%s', X'0203', NULL)".formatted(OTHER_KEY));
    lake.run(Engine.SERAC, "UPDATE t SET id = 10 WHERE key = '%s'".formatted(KEY));

    assertThat(lake.agreedRows("SELECT * FROM t"))
        .containsExactly("10|" + KEY + "|01FF|NULL", "2|" + OTHER_KEY + "|0203|NULL");
    assertThatThrownBy(() -> lake.run(Engine.SERAC, "INSERT INTO t (key) VALUES ('not a uuid')"))
        .hasMessageContaining("[SERAC_INVALID_VALUE]");
    assertThatThrownBy(() -> lake.run(Engine.SERAC, "INSERT INTO t (code) VALUES (X'01')"))
        .hasMessageContaining("[SERAC_INVALID_VALUE]");
  }

  @Test
  void aTypeWithNoMappingFailsOnlyWhatTouchesIt() throws IOException {
    lake.load("t").updateSchema().addColumn("opens", Types.TimeType.get()).commit();
    new ForeignCommit(lake.load("t"))
        .insert(row(1, LocalTime.NOON), row(2, LocalTime.MIN))
        .commit();

    for (String sql :
        List.of(
            "SELECT opens FROM t",
            "UPDATE t SET id = 3 WHERE id = 1",
            "DELETE FROM t WHERE id = 1")) {
      assertThatThrownBy(() -> lake.run(Engine.SERAC, sql).collect(), "%s", sql)
          .hasMessageContainingAll("[SERAC_UNSUPPORTED_TYPE]", "opens");
    }
    assertThat(lake.query(Engine.SERAC, "SELECT id FROM t").rows()).containsExactly("1", "2");
  }
}
