package io.serac.spark.catalog;

import io.serac.core.catalog.Catalog;
import io.serac.core.catalog.TableName;
import io.serac.core.catalog.ViewStore;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.view.ViewMetadata;
import io.serac.spark.compat.SparkViews;
import io.serac.spark.convert.SparkTypes;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;

/** One name in a catalog, whether or not it has a view. */
public record NamedView(String catalogName, Catalog catalog, Identifier id) {
  /** Each lost race is another writer's success, so few are ever needed. */
  private static final int MAX_TRIES = 100;

  public Optional<ViewMetadata> find() {
    try {
      return catalog.views().flatMap(store -> store.load(name()));
    } catch (SeracException e) {
      if (e.code() == ErrorCode.INVALID_NAME) {
        return Optional.empty(); // it may still mean files, as in parquet.`/path`
      }
      throw e;
    }
  }

  public ViewMetadata load() {
    return find().orElseThrow(this::missing);
  }

  /** The view, for Spark to read. */
  public Optional<Table> open() {
    return find()
        .map(
            view ->
                SparkViews.of(
                    catalogName,
                    id,
                    view.uuid(),
                    SparkTypes.toSpark(view.schema().struct()),
                    ViewQueries.withKnownColumns(
                        ViewQueries.of(view, catalogName), view.schema())));
  }

  /** Stores what {@code change} makes of the latest metadata, or of its absence. */
  public void commit(Function<Optional<ViewMetadata>, ViewMetadata> change) {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      ViewMetadata base = store().load(name()).orElse(null);
      ViewMetadata next = change.apply(Optional.ofNullable(base));
      if (next.equals(base) || store().swap(name(), base, next)) {
        return;
      }
    }
    throw ErrorCode.COMMIT_RETRIES_EXHAUSTED.error(
        "Other writers kept changing %s first. Nothing was committed. Run the statement again.",
        this);
  }

  public void alter(UnaryOperator<ViewMetadata> change) {
    commit(latest -> change.apply(latest.orElseThrow(this::missing)));
  }

  public void drop(boolean ifExists) {
    if (!store().drop(name()) && (!ifExists || isTable())) {
      throw missing();
    }
  }

  public void rename(Identifier to) {
    load();
    store().rename(name(), Lookup.nameOf(to));
  }

  public String locationFor(Optional<String> requested) {
    return catalog.locationFor(name(), requested);
  }

  public boolean isTable() {
    return catalog.table(name()).current().isPresent();
  }

  private ViewStore store() {
    return catalog
        .views()
        .orElseThrow(
            () ->
                ErrorCode.UNSUPPORTED_FEATURE.error(
                    "The catalog %s cannot hold views. Use a temporary view, or another catalog.",
                    catalogName));
  }

  private SeracException missing() {
    return isTable()
        ? ErrorCode.VIEW_NOT_FOUND.error("%s is a table. Use a statement for tables.", this)
        : ErrorCode.VIEW_NOT_FOUND.error("There is no view %s. See SHOW VIEWS.", this);
  }

  private TableName name() {
    return Lookup.nameOf(id);
  }

  @Override
  public String toString() {
    return catalogName + "." + name();
  }
}
