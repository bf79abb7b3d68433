package io.serac.it.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.serac.core.catalog.TableName;
import io.serac.core.catalog.TablePointer;
import io.serac.core.catalog.rest.RestCatalog;
import io.serac.core.codec.ManifestLists;
import io.serac.core.commit.Command;
import io.serac.core.commit.CommitLoop;
import io.serac.core.commit.Environment;
import io.serac.core.commit.FileChange;
import io.serac.core.commit.Isolation;
import io.serac.core.commit.Operation;
import io.serac.core.commit.ReadSet;
import io.serac.core.commit.Removal;
import io.serac.core.define.DefineTable;
import io.serac.core.define.TableDefinition;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.storage.LocalStorage;
import io.serac.core.storage.Storage;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Serac's REST catalog without Spark. Its data files are only names. */
record BareClient(RestCatalog catalog) {
  static final List<String> DB = List.of("db");
  static final TableName T = new TableName(DB, "t");
  static final String COMMIT = "POST .*/tables/t";
  static final String LOAD = "GET .*/tables/t";
  static final Storage STORAGE = new LocalStorage();

  /** Options are given as key, value, key, value. */
  static BareClient of(RestServer server, String... options) {
    Map<String, String> all = new HashMap<>(Map.of("uri", server.uri()));
    for (int i = 0; i < options.length; i += 2) {
      all.put(options[i], options[i + 1]);
    }
    return new BareClient(new RestCatalog(all, table -> STORAGE));
  }

  static SeracException failure(ErrorCode code, ThrowingCallable action) {
    SeracException error = catchThrowableOfType(SeracException.class, action);
    assertThat(error).as("an error").isNotNull();
    assertThat(error.code()).as(error.getMessage()).isEqualTo(code);
    return error;
  }

  /** Creates the namespace db and the table t. */
  TableMetadata start(int formatVersion) {
    catalog.createNamespace(DB, Map.of());
    return create(T, formatVersion);
  }

  TableMetadata create(TableName name, int formatVersion) {
    DefineTable definition = define(name, formatVersion);
    return loop(catalog.table(name)).commit(definition.seen(), definition);
  }

  DefineTable define(TableName name, int formatVersion) {
    return new DefineTable(
        TableMetadata.blank(
            UUID.randomUUID().toString(), catalog.locationFor(name, Optional.empty())),
        new TableDefinition(
            Type.Struct.of(Field.optional(1, "id", Type.Simple.LONG)),
            List.of(),
            Map.of(
                "format-version",
                "" + formatVersion,
                "commit.retry.min-wait-ms",
                "1",
                "commit.retry.num-retries",
                "5",
                "commit.status-check.min-wait-ms",
                "1")));
  }

  TableMetadata load() {
    return catalog.table(T).current().orElseThrow();
  }

  TableMetadata commit(Operation operation) {
    return loop(catalog.table(T)).commit(load(), operation);
  }

  TableMetadata update(Update... updates) {
    return commit((base, staging) -> Proposal.of(updates));
  }

  TableMetadata append(String branch) {
    return commit(appendTo(load(), branch));
  }

  static long head(TableMetadata table) {
    return table.currentSnapshot().orElseThrow().id();
  }

  static CommitLoop loop(TablePointer pointer) {
    return new CommitLoop("t", pointer, Environment.of(STORAGE));
  }

  /** Adds ten rows. */
  static Operation appendTo(TableMetadata table, String branch) {
    ContentFile file =
        ContentFile.written(
            ContentFile.Content.DATA,
            table.location() + "/data/" + UUID.randomUUID() + ".parquet",
            ContentFile.Format.PARQUET,
            Partition.of(table.defaultSpecId()),
            10,
            100,
            Map.of(),
            List.of(),
            null,
            ContentFile.Deletes.NONE);
    return new FileChange(
        table,
        branch,
        Command.APPEND,
        Isolation.SNAPSHOT,
        ReadSet.of(null, Filter.noRows()),
        List.of(file),
        Removal.none(),
        null,
        Map.of());
  }

  /** The rows of main by its manifests, all of which must be there. */
  long rows() {
    return ManifestLists.read(STORAGE, load().currentSnapshot().orElseThrow()).stream()
        .peek(manifest -> assertThat(STORAGE.exists(manifest.path())).isTrue())
        .mapToLong(manifest -> manifest.counts().addedRows() + manifest.counts().existingRows())
        .sum();
  }
}
