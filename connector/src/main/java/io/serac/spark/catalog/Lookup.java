package io.serac.spark.catalog;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.serac.core.catalog.Catalog;
import io.serac.core.catalog.TableName;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.TableMetadata;
import io.serac.spark.feed.ChangesTable;
import io.serac.spark.inspect.MetadataTables;
import io.serac.spark.storage.SparkStorage;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.jspecify.annotations.Nullable;

/** Finds what a name means in a catalog: a table, or a state, feed or metadata table of one. */
record Lookup(String catalogName, String qualifier, Catalog catalog, SparkStorage storage) {
  private static final Set<ErrorCode> UNREADABLE =
      Set.of(
          ErrorCode.CORRUPT_FILE,
          ErrorCode.FILE_NOT_FOUND,
          ErrorCode.ENCRYPTED_TABLE,
          ErrorCode.UNSUPPORTED_FORMAT_VERSION);

  /** A version, with the pointer that loaded it and so knows the way to its files. */
  record Found(NamedTable table, TableMetadata metadata) {
    static Optional<Found> at(NamedTable table) {
      return table.pointer().current().map(metadata -> new Found(table, metadata));
    }
  }

  /** A table of exactly this name wins over a metadata table or a state of another. */
  Optional<Table> find(
      Identifier id,
      @Nullable Function<TableMetadata, Pin> travel,
      Function<TableMetadata, Pin> plain) {
    Function<TableMetadata, Pin> pin = requireNonNullElse(travel, Pin::ofMain);
    Optional<Found> exact = lookUp(id);
    if (exact.isPresent() || !hasSuffix(id)) {
      return exact.map(
          found -> found.table().open(found.metadata(), plain.apply(found.metadata())));
    }
    Optional<Found> current = lookUp(ownerOf(id));
    if (current.isEmpty()) {
      return Optional.empty();
    }
    NamedTable owner = current.get().table();
    TableMetadata metadata = current.get().metadata();
    if (MetadataTables.isKind(id.name())) {
      return MetadataTables.find(
          id.name(), owner.name(), metadata, pin.apply(metadata), owner.storage());
    }
    if (id.name().equalsIgnoreCase(ChangesTable.SUFFIX)) {
      return Optional.of(new ChangesTable(owner.open(metadata, plain.apply(metadata)).loaded()));
    }
    if (travel != null) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s already names a state of %s. Use either that name or AS OF.",
          id.name(), owner.name());
    }
    return Optional.of(owner.open(metadata, Selectors.pin(metadata, id.name())));
  }

  /** A name that no table could have may still mean a branch, or files as in parquet.`/path`. */
  private Optional<Found> lookUp(Identifier id) {
    try {
      return Found.at(named(id));
    } catch (SeracException e) {
      if (e.code() == ErrorCode.INVALID_NAME) {
        return Optional.empty();
      }
      throw e;
    }
  }

  boolean exists(Identifier id) {
    try {
      return find(id, null, Pin::ofMain).isPresent();
    } catch (SeracException e) {
      if (UNREADABLE.contains(e.code())) {
        return true;
      }
      throw e;
    }
  }

  /** The table that a DDL statement names. */
  Optional<Found> current(Identifier id) {
    Optional<Found> current = Found.at(named(id));
    if (current.isEmpty()) {
      refuseSuffix(id);
    }
    return current;
  }

  void refuseSuffix(Identifier id) {
    if (hasSuffix(id) && lookUp(ownerOf(id)).isPresent()) {
      throw ErrorCode.READ_ONLY.error(
          "%s has no definition of its own. Name the table %s instead.", id, ownerOf(id));
    }
  }

  private static boolean hasSuffix(Identifier id) {
    return id.namespace().length > 0 && Selectors.isSuffix(id.name());
  }

  private static Identifier ownerOf(Identifier id) {
    int last = id.namespace().length - 1;
    return Identifier.of(Arrays.copyOf(id.namespace(), last), id.namespace()[last]);
  }

  NamedTable named(Identifier id) {
    TableName name = nameOf(id);
    return new NamedTable(qualifier + name, sqlName(id), catalog.table(name), storage);
  }

  String sqlName(Identifier id) {
    return Stream.of(List.of(catalogName), List.of(id.namespace()), List.of(id.name()))
        .flatMap(List::stream)
        .map(QuotingUtils::quoteIdentifier)
        .collect(joining("."));
  }

  static TableName nameOf(Identifier id) {
    return new TableName(List.of(id.namespace()), id.name());
  }
}
