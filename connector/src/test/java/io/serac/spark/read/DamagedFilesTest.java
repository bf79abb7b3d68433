package io.serac.spark.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.spark.testing.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever file of a table is damaged, a read fails and names it. */
class DamagedFilesTest {
  private static final String QUERY = "SELECT sum(id), max(s) FROM t";

  enum Damage {
    CUT_IN_HALF,
    LAST_BYTES_MISSING,
    GARBLED,
    GONE;

    void applyTo(Path file, byte[] whole) throws IOException {
      byte[] garbled = whole.clone();
      Arrays.fill(garbled, 4, Math.min(whole.length, 60), (byte) 0xA5);
      switch (this) {
        case CUT_IN_HALF ->
            Files.write(file, Arrays.copyOf(whole, Math.min(whole.length / 2, whole.length - 20)));
        case LAST_BYTES_MISSING -> Files.write(file, Arrays.copyOf(whole, whole.length - 3));
        case GARBLED -> Files.write(file, garbled);
        case GONE -> Files.delete(file);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/00000-", "-deletes.parquet", "-m.avro", "/snap-", "v3.metadata.json"})
  void namesTheFile(String kind, @TempDir Path warehouse) throws IOException {
    Lake lake = Lake.in(warehouse);
    lake.run(
        "CREATE TABLE t (id BIGINT, s STRING) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')",
        "INSERT INTO t SELECT id, string(id) FROM range(1000)",
        "DELETE FROM t WHERE id % 2 = 0");
    String list =
        lake.rows("SELECT manifest_list FROM lake.db.t.snapshots ORDER BY committed_at DESC")
            .get(0);
    Path file =
        lake.files().stream()
            .filter(
                path ->
                    path.toString().contains(kind)
                        && (!kind.equals("/snap-") || list.endsWith(path.toString())))
            .findFirst()
            .orElseThrow();
    byte[] whole = Files.readAllBytes(file);

    // Without its newest metadata file, a folder is a table one version older.
    for (Damage damage :
        kind.endsWith(".json")
            ? EnumSet.range(Damage.CUT_IN_HALF, Damage.GARBLED)
            : EnumSet.allOf(Damage.class)) {
      damage.applyTo(file, whole);
      assertThatThrownBy(() -> lake.rows(QUERY), damage.name())
          .hasMessageContaining(
              damage == Damage.GONE ? "[SERAC_FILE_NOT_FOUND]" : "[SERAC_CORRUPT_FILE]")
          .hasMessageContaining(file.getFileName().toString());
    }

    Files.write(file, whole);
    assertThat(lake.rows(QUERY)).containsExactly("250000|999");
  }
}
