package io.serac.spark.migration;

import com.google.common.collect.ImmutableMap;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.TableMetadata;
import io.serac.spark.compat.SessionTable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;

/**
 * A Hive or Spark table that a migration sets aside. Its properties say how far that got, and what
 * the table was before.
 */
record Backup(SessionTable table) {
  static final String SUFFIX = "_backup_";

  private static final String ORIGIN = "serac.backup-of";
  private static final String UNFINISHED = "serac.migrating";
  private static final String SUCCESSOR = "serac.successor-uuid";
  private static final String WAS_MANAGED = "serac.was-managed";

  /**
   * With the first of these properties, newer metastores delete an external table's files when it
   * is dropped. With the second, they move them when it is renamed. Each is kept under another key.
   */
  private static final Map<String, String> HARMFUL =
      ImmutableMap.of(
          "external.table.purge", "serac.was-purged",
          "TRANSLATED_TO_EXTERNAL", "serac.was-translated");

  static Optional<Backup> find(String database, String name) {
    return SessionTable.find(database, name).map(Backup::new);
  }

  /** The name that the table had, if it has been set aside. */
  Optional<String> origin() {
    return Optional.ofNullable(table.properties().get(ORIGIN))
        .filter(name -> !name.equals(table.name()));
  }

  /** False if the table's own backup is gone, and another table has taken that name. */
  boolean isOf(TableMetadata successor) {
    return origin().isPresent() && isMarkedFor(successor);
  }

  boolean isMarkedFor(TableMetadata successor) {
    return isMarked()
        && (isUnfinished() || Objects.equals(table.properties().get(SUCCESSOR), successor.uuid()));
  }

  boolean isMarked() {
    return table.properties().containsKey(ORIGIN);
  }

  boolean isUnfinished() {
    return table.properties().containsKey(UNFINISHED);
  }

  /** Makes the table external, so that neither a rename nor a drop touches its files. */
  Backup protect(String origin) {
    Map<String, String> properties = new HashMap<>(table.properties());
    properties.put(ORIGIN, origin);
    properties.put(UNFINISHED, "true");
    properties.putIfAbsent(WAS_MANAGED, String.valueOf(table.isManaged()));
    HARMFUL.forEach((key, aside) -> move(properties, key, aside));
    table.alter(false, properties);
    Backup altered = reload(table.name());
    altered.checkHarmless();
    return altered;
  }

  void markFinished(TableMetadata successor) {
    if (isUnfinished()) {
      Map<String, String> properties = new HashMap<>(table.properties());
      properties.remove(UNFINISHED);
      Optional.ofNullable(successor.uuid()).ifPresent(uuid -> properties.put(SUCCESSOR, uuid));
      table.alter(table.isManaged(), properties);
    }
  }

  /** Makes the table what it was, but for its name. */
  void release() {
    if (isMarked()) {
      Map<String, String> properties = new HashMap<>(table.properties());
      properties.keySet().removeAll(Set.of(ORIGIN, UNFINISHED, SUCCESSOR));
      HARMFUL.forEach((key, aside) -> move(properties, aside, key));
      table.alter(Boolean.parseBoolean(properties.remove(WAS_MANAGED)), properties);
    }
  }

  Backup renamed(String name) {
    if (name.equals(table.name())) {
      return this;
    }
    checkHarmless();
    SparkSession.active().catalog().uncacheTable(Names.inSession(table.database(), table.name()));
    table.renameTo(name);
    return reload(name);
  }

  void drop() {
    checkHarmless();
    table.drop();
  }

  private void checkHarmless() {
    if (table.isManaged()
        || HARMFUL.keySet().stream()
            .anyMatch(key -> Boolean.parseBoolean(table.properties().get(key)))) {
      throw ErrorCode.MIGRATION_REFUSED.error(
          "The metastore would move or delete the files of %s.%s along with it. Make it an external"
              + " table without %s.",
          table.database(), table.name(), String.join(" and ", HARMFUL.keySet()));
    }
  }

  private static void move(Map<String, String> properties, String from, String to) {
    Optional.ofNullable(properties.remove(from)).ifPresent(value -> properties.put(to, value));
  }

  private Backup reload(String name) {
    return find(table.database(), name)
        .orElseThrow(
            () -> TableSource.missing(Identifier.of(new String[] {table.database()}, name)));
  }
}
