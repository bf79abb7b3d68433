package io.serac.core.catalog;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.TableMetadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A collection of tables in nested namespaces. The empty namespace is the root. */
public interface Catalog {
  /** The pointer for a name, whether or not it has a table yet. This reads nothing. */
  TablePointer table(TableName name);

  /** Where a new table goes: the catalog's choice, or the user's if the catalog allows it. */
  String locationFor(TableName name, Optional<String> requested);

  /** As {@link #locationFor}, while a table of another format may still have the name. */
  default String locationForSuccessor(TableName name, Optional<String> requested) {
    return locationFor(name, requested);
  }

  /**
   * Gives a name to the table that a metadata file describes, and returns its current version.
   * Fails with {@code TABLE_EXISTS} if the name is taken.
   */
  TableMetadata register(TableName name, String metadataFile);

  List<TableName> listTables(List<String> namespace);

  /**
   * Removes a table's name, and says whether there was such a table.
   *
   * @param purge also deletes the metadata files; the caller deletes what they refer to
   */
  boolean dropTable(TableName name, boolean purge);

  /**
   * Drops and purges as {@link #dropTable} does, for a caller that goes on to delete the files of
   * {@code seen}. Where names can move, it fails if this one now stands for another table.
   */
  default boolean purgeTable(TableName name, TableMetadata seen) {
    return dropTable(name, true);
  }

  static SeracException changedWhilePurged(TableName name) {
    return ErrorCode.COMMIT_CONFLICT.error(
        "Other writers replaced or kept changing %s while it was purged. Nothing was deleted; check the table before you drop it again.",
        name);
  }

  /** The tables that were dropped without PURGE, where the catalog keeps track of them. */
  default Drops drops() {
    throw ErrorCode.UNSUPPORTED_FEATURE.error(
        "Only filesystem, hive and jdbc catalogs remember dropped tables. A REST server decides itself what"
            + " becomes of them: ask it, or use register_table with the table's last metadata file.");
  }

  void renameTable(TableName from, TableName to);

  /** Nothing if this catalog cannot hold views. A new view goes where a table would. */
  default Optional<ViewStore> views() {
    return Optional.empty();
  }

  /** The namespaces directly inside one, each by its full name. */
  List<List<String>> listNamespaces(List<String> parent);

  /** A namespace's properties, or nothing if it does not exist. */
  Optional<Map<String, String>> namespace(List<String> namespace);

  void createNamespace(List<String> namespace, Map<String, String> properties);

  void alterNamespace(List<String> namespace, Map<String, String> set, Set<String> removed);

  /** Drops a namespace, which must be empty, and says whether it existed. */
  boolean dropNamespace(List<String> namespace);
}
