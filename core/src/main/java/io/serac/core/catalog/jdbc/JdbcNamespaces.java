package io.serac.core.catalog.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.serac.core.catalog.NamespaceRegistry;
import io.serac.core.catalog.TableName;
import io.serac.core.error.ErrorCode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A namespace exists if it, or one inside it, has a property, a table or a view. */
record JdbcNamespaces(Database database, String catalog, String warehouse, boolean isStrict)
    implements NamespaceRegistry {
  /** The property that keeps a namespace with no other in being. */
  private static final String MARK = "exists";

  private static final String NAMED =
      " FROM iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ?";
  private static final String INSIDE =
      """
      SELECT namespace FROM iceberg_namespace_properties
      WHERE catalog_name = ? AND namespace LIKE ? ESCAPE '!'
      UNION
      SELECT table_namespace FROM iceberg_tables
      WHERE catalog_name = ? AND table_namespace LIKE ? ESCAPE '!'
      """;

  @Override
  public Optional<Map<String, String>> find(List<String> namespace) {
    if (!Names.isStorable(namespace)) {
      return Optional.empty();
    }
    Map<String, String> properties = new TreeMap<>();
    for (Map<String, String> row :
        database.query(about(namespace, "SELECT property_key, property_value" + NAMED))) {
      properties.put(row.get("property_key"), row.getOrDefault("property_value", ""));
    }
    if (properties.isEmpty() && isEmpty(namespace)) {
      return Optional.empty();
    }
    properties.remove(MARK);
    properties.putIfAbsent(LOCATION, defaultFolder(namespace));
    return Optional.of(properties);
  }

  private boolean isEmpty(List<String> namespace) {
    String held =
        "SELECT DISTINCT table_namespace FROM iceberg_tables WHERE catalog_name = ? AND table_namespace = ?";
    return database.query(about(namespace, held)).isEmpty() && children(namespace).isEmpty();
  }

  @Override
  public List<List<String>> children(List<String> parent) {
    String pattern = Names.patternInside(parent);
    return database.query(Sql.of(INSIDE, catalog, pattern, catalog, pattern)).stream()
        .map(row -> Splitter.on('.').splitToList(requireNonNull(row.get("namespace"))))
        .filter(
            levels -> levels.subList(0, parent.size()).equals(parent)) // SQLite's LIKE ignores case
        .map(levels -> levels.subList(0, parent.size() + 1))
        .distinct()
        .sorted(Comparator.comparing(Names::join))
        .toList();
  }

  @Override
  public String parentFolderOf(TableName name) {
    if (!Names.isStorable(name)) {
      throw Names.refusal(name.toString());
    } else if (name.namespace().isEmpty()) {
      return warehouse;
    }
    Optional<String> folder = find(name.namespace()).map(properties -> properties.get(LOCATION));
    if (isStrict && folder.isEmpty()) {
      throw NamespaceRegistry.missing(name.namespace());
    }
    return folder.orElse(defaultFolder(name.namespace()));
  }

  /** One folder serves all, since a namespace may end with its last table. */
  @Override
  public Optional<String> dropFolder(List<String> namespace) {
    return Optional.of(warehouse + "/.serac-drops-jdbc-" + NamespaceRegistry.folderName(catalog));
  }

  private String defaultFolder(List<String> namespace) {
    return namespace.stream()
        .map(level -> "/" + NamespaceRegistry.folderName(level))
        .collect(joining("", warehouse, ""));
  }

  @Override
  public boolean add(List<String> namespace, Map<String, String> properties) {
    if (!Names.isStorable(namespace)) {
      throw Names.refusal(Names.join(namespace));
    }
    return database.transact(inserts(namespace, properties).toList());
  }

  @Override
  public void alter(List<String> namespace, Map<String, String> set, Set<String> removed) {
    Stream<Sql> deletes =
        Stream.of(set.keySet(), removed, Set.of(MARK))
            .flatMap(Set::stream)
            .map(
                key ->
                    Sql.of(
                        "DELETE" + NAMED + " AND property_key = ?",
                        catalog,
                        Names.join(namespace),
                        key));
    if (!database.transact(Stream.concat(deletes, inserts(namespace, set)).toList())) {
      throw ErrorCode.COMMIT_CONFLICT.error(
          "Another client changed namespace %s at the same time. Run the statement again.",
          Names.join(namespace));
    }
  }

  private Stream<Sql> inserts(List<String> namespace, Map<String, String> properties) {
    Map<String, String> marked = new TreeMap<>(properties);
    marked.put(MARK, "true");
    return marked.entrySet().stream()
        .map(
            property ->
                Sql.of(
                    "INSERT INTO iceberg_namespace_properties (catalog_name, namespace, property_key, property_value) VALUES (?, ?, ?, ?)",
                    catalog,
                    Names.join(namespace),
                    property.getKey(),
                    property.getValue()));
  }

  @Override
  public boolean remove(List<String> namespace) {
    return isEmpty(namespace) && database.transact(List.of(about(namespace, "DELETE" + NAMED)));
  }

  private Sql about(List<String> namespace, String text) {
    return Sql.of(text, catalog, Names.join(namespace));
  }
}
