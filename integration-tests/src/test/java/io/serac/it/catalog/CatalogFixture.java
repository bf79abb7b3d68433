package io.serac.it.catalog;

import io.serac.it.rest.RestServer;
import io.serac.it.servers.Servers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A type of catalog that {@link CatalogContractIT} holds to the contract.
 *
 * @param options what both engines take under {@code spark.sql.catalog.NAME}, given a test's own
 *     folder. Tests may share a service, since each uses namespaces of its own.
 */
record CatalogFixture(String name, Function<Path, Map<String, String>> options, Set<Trait> traits) {
  enum Trait {
    /** Names are apart from folders, so they can be renamed, and no two tables share a folder. */
    RENAMES,
    NESTED_NAMESPACES,
    REMEMBERS_DROPS,
    /** Names may hold quotes, spaces and wildcards. */
    ANY_NAMES,
    /** Iceberg's client has views and namespace properties here. */
    FULL_PEER,
    /** Iceberg's client can commit beside another writer without losing a commit. */
    SAFE_PEER
  }

  static final CatalogFixture FILESYSTEM =
      new CatalogFixture(
          "filesystem",
          folder -> Map.of("type", "hadoop", "warehouse", folder.toString()),
          EnumSet.of(Trait.NESTED_NAMESPACES, Trait.ANY_NAMES, Trait.REMEMBERS_DROPS));

  static final CatalogFixture HIVE =
      new CatalogFixture(
          "hive",
          folder ->
              Map.of(
                  "type",
                  "hive",
                  "uri",
                  ThriftMetastore.shared().uri(),
                  "warehouse",
                  folder.toString()),
          EnumSet.of(Trait.RENAMES, Trait.FULL_PEER, Trait.SAFE_PEER, Trait.REMEMBERS_DROPS));

  static final CatalogFixture SQLITE =
      jdbc(
          "sqlite",
          folder -> "jdbc:sqlite:" + folder.resolve("catalog.db") + "?busy_timeout=30000");

  static final CatalogFixture REST =
      new CatalogFixture(
          "rest",
          folder -> Map.of("type", "rest", "uri", RestServer.shared().uri()),
          EnumSet.complementOf(EnumSet.of(Trait.REMEMBERS_DROPS)));

  static List<CatalogFixture> all() {
    List<CatalogFixture> all = new ArrayList<>();
    all.add(FILESYSTEM);
    all.add(HIVE);
    all.add(SQLITE);
    all.add(REST);
    if (Servers.ARE_UP) {
      all.add(
          jdbc(
              "postgresql",
              folder ->
                  "jdbc:postgresql://" + Servers.newDatabase() + "?user=" + Servers.POSTGRES_USER));
    }
    return all;
  }

  static CatalogFixture jdbc(String name, Function<Path, String> uri) {
    return new CatalogFixture(
        name,
        folder ->
            Map.of(
                "type",
                "jdbc",
                "uri",
                uri.apply(folder),
                "warehouse",
                folder + "/lake",
                "jdbc.schema-version",
                "V1"),
        EnumSet.allOf(Trait.class));
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }

  @Override
  public String toString() {
    return name;
  }
}
