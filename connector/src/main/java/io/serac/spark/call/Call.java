package io.serac.spark.call;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.ObjectArrays;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.TableMetadata;
import io.serac.spark.catalog.Selectors;
import io.serac.spark.catalog.Tables;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.table.SeracTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One call of a procedure: its arguments, and the catalog that it runs in. */
public final class Call {
  private static final Logger LOG = LoggerFactory.getLogger(Call.class);

  private final CatalogPlugin catalog;
  private final Tables tables;
  private final List<Argument<?>> declared;
  private final InternalRow values;
  private final Set<Identifier> changed = ConcurrentHashMap.newKeySet();

  Call(CatalogPlugin catalog, Tables tables, List<Argument<?>> declared, InternalRow values) {
    this.catalog = catalog;
    this.tables = tables;
    this.declared = declared;
    this.values = values;
  }

  public SparkSession spark() {
    return SparkSession.active();
  }

  public String catalogName() {
    return catalog.name();
  }

  public Tables tables() {
    return tables;
  }

  /** Empty if the argument was left out or is NULL. */
  public <T> Optional<T> find(Argument<T> argument) {
    int index = declared.indexOf(argument);
    return values.isNullAt(index)
        ? Optional.empty()
        : Optional.of(argument.reader().apply(values.get(index, argument.type())));
  }

  public <T> T get(Argument<T> argument) {
    return find(argument)
        .orElseThrow(
            () ->
                ErrorCode.INVALID_ARGUMENT.error(
                    "The argument %s must not be NULL.", argument.name()));
  }

  public boolean isSet(Argument<Boolean> flag) {
    return find(flag).orElse(false);
  }

  /** Loads the latest version of {@link Argument#TABLE}. Spark's caches follow its commits. */
  public LoadedTable table() {
    return table(identifier(get(Argument.TABLE)));
  }

  /** As {@link #table()}, for a procedure that moves main, which a branch's name must not do. */
  public LoadedTable tableOnMain() {
    LoadedTable table = table();
    if (!Ref.MAIN.equals(table.pin().branch())) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "This procedure moves main, but %s names another state of %s. Name the table itself, or use ALTER TABLE ... REPLACE BRANCH.",
          get(Argument.TABLE), table.name());
    }
    return table;
  }

  public LoadedTable table(Identifier id) {
    Table found;
    try {
      found = tables.loadIgnoringWap(id);
    } catch (NoSuchTableException e) {
      throw ErrorCode.TABLE_NOT_FOUND.error(
          e, "The catalog %s has no table %s.", catalog.name(), id);
    }
    if (!(found instanceof SeracTable ours)) {
      throw ErrorCode.READ_ONLY.error("%s is a metadata table. Name the table itself.", id);
    }
    LoadedTable table = ours.loaded();
    return table.committingWith(
        operation -> {
          changed.add(id);
          TableMetadata committed = table.committer().commit(operation);
          noteMovedRefs(id, table.metadata(), committed);
          return committed;
        });
  }

  /** Spark caches {@code t.branch_x} apart from {@code t}. */
  private void noteMovedRefs(Identifier id, TableMetadata before, TableMetadata after) {
    String[] owner = ObjectArrays.concat(id.namespace(), id.name());
    Maps.difference(before.refs(), after.refs())
        .entriesDiffering()
        .forEach(
            (name, change) -> {
              if (!name.equals(Ref.MAIN) && !Selectors.isSuffix(id.name())) {
                changed.add(
                    Identifier.of(
                        owner,
                        (requireNonNull(change.rightValue()).isBranch() ? "branch_" : "tag_")
                            + name));
              }
            });
  }

  /** Reads a name as SQL would in this catalog. It may start with the catalog's own name. */
  public Identifier identifier(String name) {
    if (name.isBlank()) {
      throw ErrorCode.INVALID_ARGUMENT.error("The table's name is empty.");
    }
    List<String> parts = Lists.newArrayList(Expressions.column(name).fieldNames());
    if (parts.size() == 1) {
      String current = spark().catalog().currentDatabase();
      boolean isCurrent =
          spark().catalog().currentCatalog().equals(catalog.name()) && !current.isEmpty();
      parts.addAll(
          0,
          List.of(
              isCurrent ? Expressions.column(current).fieldNames() : catalog.defaultNamespace()));
    } else if (parts.get(0).equalsIgnoreCase(catalog.name())) {
      parts.remove(0);
    }
    String last = parts.remove(parts.size() - 1);
    return Identifier.of(parts.toArray(String[]::new), last);
  }

  /** A table's full name, quoted so that SQL reads it back whatever characters it holds. */
  public String sqlName(Identifier id) {
    return tables.sqlName(id);
  }

  /** Throws nothing, since its error would hide whether the procedure has committed. */
  void refreshCaches() {
    for (Identifier id : changed) {
      try {
        spark().catalog().refreshTable(sqlName(id));
      } catch (Exception e) { // Spark throws its checked exception undeclared
        LOG.warn("Could not refresh Spark's cache of {}. Run REFRESH TABLE.", sqlName(id), e);
      }
    }
  }
}
