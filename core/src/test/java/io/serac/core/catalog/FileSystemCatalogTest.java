package io.serac.core.catalog;

import static io.serac.core.catalog.Commits.commit;
import static io.serac.core.catalog.Commits.create;
import static io.serac.core.catalog.Commits.set;
import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.TableMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileSystemCatalogTest {
  private static final List<String> DB = List.of("db");
  private static final TableName TABLE = new TableName(DB, "t");

  private final TappedStorage tap = new TappedStorage();
  private Path warehouse;
  private Catalog catalog;

  @BeforeEach
  void createCatalog(@TempDir Path folder) {
    warehouse = folder.resolve("warehouse");
    catalog = new FileSystemCatalog(tap.storage, "file:" + warehouse + "/");
  }

  @Test
  void aRegisteredTableStartsItsOwnVersionsInItsOwnFolder() {
    Commits.create(catalog.table(TABLE));
    TableMetadata source = Commits.commit(catalog.table(TABLE), Commits.set("a", "1"));
    TableName copy = new TableName(DB, "copy");

    TableMetadata registered = catalog.register(copy, source.file());

    assertThat(catalog.table(copy).current()).contains(registered);
    assertThat(registered.properties()).containsEntry("a", "1");
    assertThat(registered.location()).endsWith("/db/copy");
    assertThat(registered.metadataLog()).isEmpty();
    assertFails(ErrorCode.TABLE_EXISTS, () -> catalog.register(copy, source.file()));
  }

  @Test
  void namespacesNestAndHaveProperties() {
    List<String> inner = List.of("db", "data");
    assertThat(catalog.listNamespaces(List.of())).isEmpty();
    catalog.createNamespace(inner, Map.of("a", "1", "b", "2"));
    catalog.alterNamespace(inner, Map.of("c", "3"), Set.of("a"));

    assertThat(catalog.listNamespaces(List.of())).containsExactly(DB);
    assertThat(catalog.listNamespaces(DB)).containsExactly(inner);
    assertThat(catalog.namespace(inner))
        .contains(Map.of("b", "2", "c", "3", "location", "file:" + warehouse + "/db/data"));
    assertFails(ErrorCode.NAMESPACE_EXISTS, () -> catalog.createNamespace(DB, Map.of()));
    assertFails(ErrorCode.NAMESPACE_NOT_EMPTY, () -> catalog.dropNamespace(DB));
    assertThat(catalog.dropNamespace(inner)).isTrue();
    assertThat(catalog.dropNamespace(inner)).isFalse();
    assertFails(ErrorCode.NAMESPACE_NOT_FOUND, () -> catalog.listTables(inner));
    assertFails(
        ErrorCode.NAMESPACE_NOT_FOUND, () -> catalog.alterNamespace(inner, Map.of(), Set.of()));
    assertThat(catalog.dropNamespace(DB)).isTrue();
    assertThat(warehouse).isEmptyDirectory();
  }

  @Test
  void tablesAndNamespacesAreToldApart() {
    TableName odd = new TableName(DB, "metadata");
    create(catalog.table(TABLE));
    create(catalog.table(odd));
    List<String> asNamespace = List.of("db", "t");

    assertThat(catalog.listNamespaces(List.of())).containsExactly(DB);
    assertThat(catalog.listTables(DB)).containsExactly(odd, TABLE);
    assertThat(catalog.listNamespaces(DB)).isEmpty();
    assertThat(catalog.namespace(asNamespace)).isEmpty();
    assertThat(catalog.dropNamespace(List.of("db", "t", "metadata"))).isFalse();
    assertThat(catalog.dropTable(new TableName(List.of(), "db"), true)).isFalse();
    assertFails(ErrorCode.NAMESPACE_NOT_EMPTY, () -> catalog.dropNamespace(DB));
    assertFails(
        ErrorCode.TABLE_EXISTS, () -> catalog.createNamespace(List.of("db", "t", "x"), Map.of()));
    assertFails(
        ErrorCode.TABLE_EXISTS, () -> create(catalog.table(new TableName(asNamespace, "x"))));
    assertFails(
        ErrorCode.NAMESPACE_EXISTS, () -> create(catalog.table(new TableName(List.of(), "db"))));
  }

  @Test
  void aDropKeepsTheFilesButFreesTheNames() throws IOException {
    catalog.createNamespace(DB, Map.of("old", ""));
    for (int round = 0; round < 2; round++) {
      create(catalog.table(TABLE));
      assertThat(catalog.dropTable(TABLE, false)).isTrue();
    }

    assertThat(catalog.dropTable(TABLE, true)).isFalse();
    assertThat(catalog.table(TABLE).current()).isEmpty();
    assertThat(catalog.listTables(DB)).isEmpty();
    assertThat(catalog.listNamespaces(DB)).isEmpty();
    assertThat(catalog.dropNamespace(DB)).isTrue();
    assertThat(catalog.listNamespaces(List.of())).isEmpty();
    try (Stream<Path> kept = Files.list(warehouse.resolve("db/t/metadata"))) {
      assertThat(kept)
          .hasSize(2)
          .allMatch(file -> file.getFileName().toString().startsWith("v1.metadata.json.dropped-"));
    }

    create(catalog.table(TABLE));
    assertThat(catalog.listTables(DB)).containsExactly(TABLE);
    assertThat(catalog.namespace(DB).orElseThrow()).containsOnlyKeys("location");
  }

  @Test
  void aPurgeDeletesOnlyMetadataFilesAndEmptyFolders() throws IOException {
    create(catalog.table(TABLE));
    Path data =
        Files.createFile(Files.createDirectories(warehouse.resolve("db/t/data/p=1")).resolve("f"));

    assertThat(catalog.dropTable(TABLE, true)).isTrue();
    assertThat(warehouse.resolve("db/t/metadata")).doesNotExist();
    assertThat(catalog.listNamespaces(DB)).isEmpty();

    assertThat(data).exists();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 10})
  void aDropThatCrashesLeavesTheLatestVersion(int filesMoved) {
    TableMetadata latest = create(catalog.table(TABLE));
    for (int i = 0; i < 10; i++) {
      latest = commit(catalog.table(TABLE), set("k", "v" + i));
    }
    failAfterMoves(filesMoved);

    assertFails(ErrorCode.STORAGE_FAILURE, () -> catalog.dropTable(TABLE, false));
    assertThat(catalog.table(TABLE).current()).contains(latest);
  }

  @Test
  void aCommitDuringADropIsDroppedToo() {
    create(catalog.table(TABLE));
    tap.beforeNext("move", () -> commit(catalog.table(TABLE), set("k", "v")));

    catalog.dropTable(TABLE, false);

    assertThat(catalog.table(TABLE).current()).isEmpty();
  }

  @Test
  void refusesToRenameOrRelocate() {
    assertThat(catalog.locationFor(TABLE, Optional.of(warehouse + "/db/t/")))
        .isEqualTo("file:" + warehouse + "/db/t");
    assertFails(
        ErrorCode.UNSUPPORTED_FEATURE, () -> catalog.locationFor(TABLE, Optional.of("/elsewhere")));
    assertFails(
        ErrorCode.UNSUPPORTED_FEATURE,
        () -> catalog.createNamespace(DB, Map.of("location", "/elsewhere")));
    assertFails(
        ErrorCode.UNSUPPORTED_FEATURE, () -> catalog.renameTable(TABLE, new TableName(DB, "u")));
  }

  @Test
  void namesCannotLeadOutsideTheWarehouse() {
    for (String name :
        List.of(
            "",
            ".",
            "..",
            "a/b",
            "/a",
            "a\\b",
            "a\nb",
            "a\0",
            "\ud800",
            "é".repeat(128),
            ".serac-dropped")) {
      assertFails(ErrorCode.INVALID_NAME, () -> catalog.table(new TableName(DB, name)));
      assertFails(
          ErrorCode.INVALID_NAME, () -> catalog.dropTable(new TableName(List.of(name), "t"), true));
      assertFails(ErrorCode.INVALID_NAME, () -> catalog.createNamespace(List.of(name), Map.of()));
    }
    assertThat(tap.calls).isEmpty();

    TableName odd = new TableName(List.of("a.b"), "%2F é=#?*");
    create(catalog.table(odd));
    assertThat(catalog.listTables(odd.namespace())).containsExactly(odd);
  }

  private void failAfterMoves(int count) {
    tap.beforeNext("move", count == 0 ? TappedStorage::fail : () -> failAfterMoves(count - 1));
  }
}
