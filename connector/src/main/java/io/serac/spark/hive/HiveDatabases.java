package io.serac.spark.hive;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import io.serac.core.catalog.NamespaceRegistry;
import io.serac.core.catalog.TableName;
import io.serac.core.error.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.PrincipalType;

/** The metastore's databases, as namespaces of one level. */
record HiveDatabases(Metastore metastore, Optional<String> warehouse) implements NamespaceRegistry {
  private static final String COMMENT = "comment";
  private static final String OWNER = "owner";

  @Override
  public Optional<Map<String, String>> find(List<String> namespace) {
    return get(namespace).map(HiveDatabases::propertiesOf);
  }

  private Optional<Database> get(List<String> namespace) {
    if (namespace.size() != 1) {
      return Optional.empty();
    }
    return metastore.read(
        client -> {
          try {
            return Optional.of(client.getDatabase(namespace.get(0)));
          } catch (NoSuchObjectException e) {
            return Optional.empty();
          }
        });
  }

  private static Map<String, String> propertiesOf(Database database) {
    Map<String, String> properties =
        new TreeMap<>(requireNonNullElse(database.getParameters(), Map.of()));
    properties.put(LOCATION, database.getLocationUri());
    properties.compute(COMMENT, (key, old) -> Strings.emptyToNull(database.getDescription()));
    properties.compute(OWNER, (key, old) -> Strings.emptyToNull(database.getOwnerName()));
    return properties;
  }

  private static Database describe(Database database, Map<String, String> properties) {
    Map<String, String> rest = new HashMap<>(properties);
    database.setLocationUri(rest.remove(LOCATION));
    database.setDescription(rest.remove(COMMENT));
    database.setOwnerName(rest.remove(OWNER));
    database.setParameters(rest);
    return database;
  }

  @Override
  public List<List<String>> children(List<String> parent) {
    return parent.isEmpty()
        ? metastore.read(IMetaStoreClient::getAllDatabases).stream().map(List::of).toList()
        : List.of();
  }

  @Override
  public String parentFolderOf(TableName name) {
    checkName(name.name());
    return existing(name.namespace()).getLocationUri();
  }

  @Override
  public Optional<String> dropFolder(List<String> namespace) {
    return get(namespace).map(database -> database.getLocationUri() + "/.serac-drops-hive");
  }

  @Override
  public boolean areSame(TableName first, TableName second) {
    return first.toString().equalsIgnoreCase(second.toString());
  }

  private Database existing(List<String> namespace) {
    checkLevels(namespace);
    return get(namespace).orElseThrow(() -> NamespaceRegistry.missing(namespace));
  }

  @Override
  public boolean add(List<String> namespace, Map<String, String> properties) {
    checkLevels(namespace);
    String name = namespace.get(0);
    checkName(name);
    Map<String, String> all = new HashMap<>(properties);
    all.putIfAbsent(OWNER, Metastore.user().getShortUserName());
    warehouse.ifPresent(
        folder -> all.putIfAbsent(LOCATION, folder + "/" + name.toLowerCase(Locale.ROOT) + ".db"));
    Database database = describe(new Database(), all);
    database.setName(name);
    database.setOwnerType(PrincipalType.USER);
    return metastore.write(
        client -> {
          try {
            client.createDatabase(database);
            return true;
          } catch (AlreadyExistsException e) {
            return false;
          }
        });
  }

  @Override
  public void alter(List<String> namespace, Map<String, String> set, Set<String> removed) {
    Database database = existing(namespace);
    Map<String, String> before = propertiesOf(database);
    Map<String, String> wanted = new HashMap<>(before);
    wanted.putAll(set);
    wanted.keySet().removeAll(removed);
    Map<String, String> after =
        metastore.write(
            client -> {
              client.alterDatabase(database.getName(), describe(database, wanted));
              return propertiesOf(client.getDatabase(database.getName()));
            });
    for (String key : List.of(LOCATION, COMMENT)) {
      if (!Objects.equals(wanted.get(key), before.get(key))
          && Objects.equals(after.get(key), before.get(key))) {
        throw ErrorCode.UNSUPPORTED_FEATURE.error(
            "The %s did not change the %s of database %s. Only Hive 3 and later do.",
            metastore, key, database.getName());
      }
    }
  }

  @Override
  public boolean remove(List<String> namespace) {
    return metastore.write(
        client -> {
          try {
            client.dropDatabase(
                namespace.get(0),
                /* deleteData= */ false,
                /* ignoreUnknownDb= */ true,
                /* cascade= */ false);
            return true;
          } catch (InvalidOperationException e) {
            return false;
          }
        });
  }

  private static void checkLevels(List<String> namespace) {
    if (namespace.size() != 1) {
      throw ErrorCode.INVALID_NAME.error(
          "A Hive metastore has namespaces of exactly one level, which '%s' is not. Name a database.",
          String.join(".", namespace));
    }
  }

  private static void checkName(String name) {
    if (!name.matches("\\w{1,128}")) {
      throw ErrorCode.INVALID_NAME.error(
          "'%s' cannot be a name in a Hive metastore. Use 1 to 128 ASCII letters, digits and underscores.",
          name.replaceAll("\\p{Cc}", "?"));
    }
  }
}
