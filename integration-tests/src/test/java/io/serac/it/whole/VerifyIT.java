package io.serac.it.whole;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.serac.core.storage.LocalStorage;
import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Table;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedSpark.class)
class VerifyIT {
  @TempDir private Path folder;
  private Lake lake;

  private FileScanTask create() {
    lake = new Lake(folder, Mode.V3_MOR);
    run("CREATE TABLE t (id INT NOT NULL, p INT) PARTITIONED BY (p)");
    run("INSERT INTO t VALUES (1, 1), (2, 1), (3, 2)");
    run("DELETE FROM t WHERE id = 1");
    return Iterables.find(lake.load("t").newScan().planFiles(), task -> !task.deletes().isEmpty());
  }

  @Test
  void findsDamagedFiles() throws IOException {
    FileScanTask task = create();
    assertThat(faults(true)).isEmpty();
    Path data = LocalStorage.resolve(task.file().location());
    assertFound(data, bytes -> Arrays.copyOf(bytes, bytes.length + 1), false, "resized_file");
    assertFound(data, bytes -> flip(bytes, 30), true, "damaged_file");
    assertFound(pathOf(task.deletes().get(0)), bytes -> flip(bytes, 20), true, "damaged_file");
    Table table = lake.load("t");
    for (String manifest :
        List.of(
            table.currentSnapshot().manifestListLocation(),
            table.currentSnapshot().dataManifests(table.io()).get(0).path())) {
      assertFound(
          LocalStorage.resolve(manifest),
          bytes -> flip(bytes, bytes.length - 30),
          false,
          "broken_manifest");
    }
    Files.delete(data);
    SparkSession.active().conf().set("spark.serac.maxDriverFiles", 0);
    assertThat(faults(false)).containsExactly("missing_file");
  }

  @Test
  void findsEntriesThatAreWrong() throws IOException {
    FileScanTask task = create();
    Table table = lake.load("t");
    Path copy =
        Files.copy(LocalStorage.resolve(task.file().location()), folder.resolve("c.parquet"));
    DataFile wrong =
        DataFiles.builder(table.spec())
            .withPath(copy.toString())
            .withFileSizeInBytes(Files.size(copy))
            .withPartitionPath("p=9")
            .withMetrics(new Metrics(3L, null, Map.of(1, 2L), Map.of(1, 2L), null))
            .build();
    table.newFastAppend().appendFile(wrong).commit();
    assertThat(faults(true))
        .containsExactly("wrong_partition", "wrong_row_count", "wrong_statistics");

    table.newFastAppend().appendFile(wrong).commit();
    DeleteFile vector =
        FileMetadata.deleteFileBuilder(table.spec()).copy(task.deletes().get(0)).build();
    table
        .newRowDelta()
        .validateFromSnapshot(table.currentSnapshot().snapshotId())
        .addDeletes(vector)
        .commit();
    assertThat(faults(false)).containsExactly("duplicate_file", "duplicate_vector");
  }

  @Test
  void aFileThatIsListedTwiceIsNotRewritten() {
    lake = new Lake(folder, Mode.V2_COW);
    run("CREATE TABLE t AS SELECT id FROM range(0, 2, 1, 1)");
    Table table = lake.load("t");
    table
        .newFastAppend()
        .appendFile(Iterables.getOnlyElement(table.newScan().planFiles()).file())
        .commit();

    assertThatThrownBy(() -> run("DELETE FROM t WHERE id = 0"))
        .hasMessageContaining("[SERAC_CORRUPT_FILE]");

    run("INSERT OVERWRITE t SELECT DISTINCT * FROM t");
    assertThat(rows("SELECT * FROM t")).containsExactly("0", "1");
  }

  @Test
  void findsDuplicateKeys() {
    create();
    run("INSERT INTO t VALUES (1, 1), (3, 2)");
    lake.load("t").updateSchema().setIdentifierFields("id").commit();
    assertThat(faults(false)).isEmpty();
    lake.load("t").updateProperties().set("serac.upsert.enabled", "true").commit();
    assertThat(faults(false)).containsExactly("duplicate_key");
  }

  @Test
  void repairDropsOnlyWhatIsLostAndAllowed() throws IOException {
    FileScanTask task = create();
    Path other = LocalStorage.resolve(rows("SELECT _file FROM t WHERE p = 2").get(0));
    Files.delete(pathOf(task.deletes().get(0)));
    Files.delete(other);
    Files.createSymbolicLink(other, other);
    assertThat(faults(false)).containsExactly("missing_file", "unreadable_file");
    assertThatThrownBy(() -> run("CALL system.repair('t', false)"))
        .hasMessageStartingWith("[SERAC_STORAGE_FAILURE]");

    Files.delete(other);
    assertThat(firstColumn("CALL system.repair('t')"))
        .containsExactly("needs_consent", "would_drop");
    assertThat(firstColumn("CALL system.repair('t', false)"))
        .containsExactly("dropped", "needs_consent");
    assertThat(firstColumn("CALL system.repair('t', false, true)")).containsExactly("dropped");
    assertThat(faults(true)).isEmpty();
    assertThat(lake.agreedRows("SELECT id FROM t")).containsExactly("1", "2");
  }

  private void assertFound(Path file, UnaryOperator<byte[]> damage, boolean deep, String fault)
      throws IOException {
    byte[] whole = Files.readAllBytes(file);
    Files.write(file, damage.apply(whole.clone()));
    assertThat(faults(deep)).as("%s", file).containsExactly(fault);
    Files.write(file, whole);
  }

  private static byte[] flip(byte[] bytes, int position) {
    bytes[position] ^= 0x55;
    return bytes;
  }

  private static Path pathOf(DeleteFile file) {
    return LocalStorage.resolve(file.location());
  }

  private List<String> faults(boolean deep) {
    return firstColumn("CALL system.verify('t', " + deep + ")");
  }

  private List<String> firstColumn(String sql) {
    return rows(sql).stream().map(line -> line.substring(0, line.indexOf('|'))).toList();
  }

  private List<String> rows(String sql) {
    return lake.query(Engine.SERAC, sql).rows();
  }

  private void run(String sql) {
    lake.run(Engine.SERAC, sql);
  }
}
