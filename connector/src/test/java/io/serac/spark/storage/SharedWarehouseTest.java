package io.serac.spark.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.serac.core.catalog.Catalog;
import io.serac.core.catalog.FileSystemCatalog;
import io.serac.core.catalog.TableName;
import io.serac.core.catalog.TablePointer;
import io.serac.core.commit.CommitLoop;
import io.serac.core.commit.Environment;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.storage.LocalStorage;
import io.serac.core.storage.Storage;
import io.serac.core.storage.Workers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Serac's filesystem catalog and Iceberg's Hadoop catalog, in one warehouse. */
class SharedWarehouseTest {
  private static final TableName NAME = new TableName(List.of("db"), "t");
  private static final TableIdentifier THEIR_NAME = TableIdentifier.of("db", "t");
  private static final Map<String, String> QUICK_RETRIES =
      Map.of(
          "commit.retry.num-retries",
          "1000",
          "commit.retry.min-wait-ms",
          "1",
          "commit.retry.max-wait-ms",
          "20");

  private Storage storage;
  private Catalog ours;
  private HadoopCatalog theirs;

  @AfterEach
  void close() throws IOException {
    theirs.close();
  }

  @Test
  void onHdfsWritersOfBothKindsRaceAndLoseNothing() {
    open(new HadoopStorage(LoopbackHdfs.client()), LoopbackHdfs.newFolder());

    Workers.map(
        Workers.shared(),
        List.of("serac-a", "serac-b", "iceberg"),
        writer -> {
          for (int i = 0; i < 6; i++) {
            if (writer.equals("iceberg")) {
              theirs.loadTable(THEIR_NAME).updateProperties().set(writer + i, "").commit();
            } else {
              set(writer + i, "");
            }
          }
          return writer;
        });

    TableMetadata last = ours.table(NAME).current().orElseThrow();
    assertThat(last.file()).endsWith("/v19.metadata.json");
    assertThat(Maps.filterValues(last.properties(), String::isEmpty)).hasSize(18);
    assertThat(theirs.loadTable(THEIR_NAME).properties()).isEqualTo(last.properties());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eachSeesWhatTheOtherDid(boolean isLocal, @TempDir Path folder) {
    open(
        isLocal ? new LocalStorage() : new HadoopStorage(LoopbackHdfs.client()),
        isLocal ? "file:" + folder : LoopbackHdfs.newFolder());
    ours.alterNamespace(NAME.namespace(), Map.of("owner", "me"), Set.of());
    set("write.metadata.compression-codec", "gzip");
    set("k", "ours");
    theirs
        .loadTable(THEIR_NAME)
        .updateProperties()
        .set("k", theirs.loadTable(THEIR_NAME).properties().get("k") + ", theirs")
        .commit();

    assertThat(ours.table(NAME).current().orElseThrow().properties())
        .containsEntry("k", "ours, theirs");
    assertThat(ours.listTables(NAME.namespace())).containsExactly(NAME);
    assertThat(theirs.listTables(Namespace.of("db"))).containsExactly(THEIR_NAME);
    assertThat(theirs.listNamespaces(Namespace.of("db"))).isEmpty();

    assertThat(ours.dropTable(NAME, false)).isTrue();
    assertThat(theirs.tableExists(THEIR_NAME)).isFalse();
    assertThat(theirs.listTables(Namespace.of("db"))).isEmpty();
    createWithIceberg();
    assertThat(ours.table(NAME).current().orElseThrow().properties()).doesNotContainKey("k");
    assertThat(ours.dropTable(NAME, true)).isTrue();
    assertThat(ours.dropNamespace(NAME.namespace())).isTrue();
  }

  private void open(Storage chosen, String warehouse) {
    storage = chosen;
    ours = new FileSystemCatalog(storage, warehouse);
    theirs = new HadoopCatalog(LoopbackHdfs.client(), warehouse);
    createWithIceberg();
  }

  private void createWithIceberg() {
    theirs
        .buildTable(
            THEIR_NAME,
            new org.apache.iceberg.Schema(
                Types.NestedField.optional(1, "a", Types.IntegerType.get())))
        .withProperties(QUICK_RETRIES)
        .create();
  }

  private void set(String key, String value) {
    TablePointer pointer = ours.table(NAME);
    new CommitLoop("db.t", pointer, Environment.of(storage))
        .commit(
            pointer.current().orElseThrow(),
            (base, staging) -> Proposal.of(new Update.SetProperties(Map.of(key, value))));
  }
}
