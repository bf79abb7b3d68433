package io.serac.spark.catalog;

import io.serac.core.catalog.StorageAccess;
import io.serac.core.catalog.TablePointer;
import io.serac.core.commit.CommitLoop;
import io.serac.core.commit.Environment;
import io.serac.core.commit.Operation;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.TableMetadata;
import io.serac.spark.source.AuditSession;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.storage.SparkStorage;
import io.serac.spark.table.SeracTable;
import io.serac.spark.upkeep.AutomaticMaintenance;

/**
 * One name in a catalog, whether or not it has a table.
 *
 * @param name qualified by the catalog's, as Spark and messages show it
 * @param sqlName the same, quoted for SQL
 */
record NamedTable(String name, String sqlName, TablePointer pointer, SparkStorage catalogStorage) {
  /** The catalog's storage, with the options and keys that it last gave out for this table. */
  SparkStorage storage() {
    return storageOf(pointer, catalogStorage);
  }

  static SparkStorage storageOf(TablePointer table, SparkStorage catalogs) {
    if (table.access().isEmpty()) {
      return catalogs;
    }
    StorageAccess access = table.access().get();
    SparkStorage configured = catalogs.withOptions(access.options());
    return access.keys().isEmpty()
        ? configured
        : configured.withKeys(access.table(), access.keys(), access.renewal());
  }

  TableMetadata commit(TableMetadata seen, Operation operation) {
    return new CommitLoop(name, pointer, Environment.of(storage()))
        .commit(seen, AuditSession.active().guard(operation));
  }

  SeracTable open(TableMetadata metadata, Pin pin) {
    return new SeracTable(
        new LoadedTable(
            name,
            metadata,
            pin,
            storage(),
            operation -> commit(metadata, operation),
            new AutomaticMaintenance(name, version -> open(version).loaded())),
        sqlName);
  }

  SeracTable open(TableMetadata metadata) {
    return open(metadata, Pin.ofMain(metadata));
  }
}
