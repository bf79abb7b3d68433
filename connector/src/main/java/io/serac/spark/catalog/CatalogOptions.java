package io.serac.spark.catalog;

import com.google.common.collect.ImmutableMap;
import io.serac.core.catalog.Catalog;
import io.serac.core.catalog.FileSystemCatalog;
import io.serac.core.error.ErrorCode;
import io.serac.core.option.Option;
import io.serac.core.option.Parser;
import io.serac.spark.storage.SparkStorage;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The options under {@code spark.sql.catalog.NAME}. */
public final class CatalogOptions {
  private enum Kind {
    FILESYSTEM,
    HADOOP,
    HIVE,
    JDBC,
    REST
  }

  private static final Map<String, Kind> ICEBERG_CLASSES =
      ImmutableMap.of(
          "org.apache.iceberg.hadoop.HadoopCatalog", Kind.HADOOP,
          "org.apache.iceberg.hive.HiveCatalog", Kind.HIVE,
          "org.apache.iceberg.jdbc.JdbcCatalog", Kind.JDBC,
          "org.apache.iceberg.rest.RESTCatalog", Kind.REST);

  public static final Option<Kind> TYPE =
      new Option<>(
          "type", "hive", Parser.oneOf(Kind.class), "What records each table's current version.");
  public static final Option<Kind> IMPLEMENTATION =
      new Option<>(
          "catalog-impl",
          null,
          new Parser<>(
              "one of " + String.join(", ", ICEBERG_CLASSES.keySet()),
              name ->
                  Optional.ofNullable(ICEBERG_CLASSES.get(name.strip()))
                      .orElseThrow(IllegalArgumentException::new)),
          "The name of an Iceberg catalog class, in place of `type`.");
  public static final Option<String> WAREHOUSE =
      new Option<>("warehouse", null, Parser.TEXT, "The folder that holds the catalog's tables.");
  public static final Option<String> DEFAULT_NAMESPACE =
      new Option<>(
          "default-namespace", "", Parser.TEXT, "The namespace that `USE catalog` enters.");
  public static final Option<String> TABLE_DEFAULT =
      new Option<>(
          "table-default.",
          null,
          Parser.TEXT,
          "A property of created and replaced tables, unless the statement sets it.");
  public static final Option<String> TABLE_OVERRIDE =
      new Option<>(
          "table-override.",
          null,
          Parser.TEXT,
          "A property of created and replaced tables, whatever the statement sets.");
  public static final Option<String> HADOOP =
      new Option<>("hadoop.", null, Parser.TEXT, "A Hadoop setting for this catalog alone.");
  public static final Option<Boolean> NULLABLE_QUERY_SCHEMA =
      new Option<>(
          "use-nullable-query-schema",
          "true",
          Parser.BOOLEAN,
          "Makes every column of a table that is created from a query nullable.");

  private CatalogOptions() {}

  /** The catalog that the options describe. This reads nothing. */
  public static Catalog open(String name, Map<String, String> options, SparkStorage storage) {
    if (TYPE.find(options).isPresent() && IMPLEMENTATION.find(options).isPresent()) {
      throw ErrorCode.INVALID_OPTION.error(
          "Catalog %s has both type and catalog-impl. Remove one.", name);
    }
    Kind kind = IMPLEMENTATION.find(options).orElseGet(() -> TYPE.from(options));
    return switch (kind) {
      case FILESYSTEM, HADOOP ->
          new FileSystemCatalog(storage, storage.qualify(warehouse(name, options)));
      case HIVE, JDBC, REST ->
          throw ErrorCode.UNSUPPORTED_FEATURE.error(
              "Catalog %s has the type %s, which Serac does not support. Set"
                  + " spark.sql.catalog.%s.type=filesystem.",
              name, kind.name().toLowerCase(Locale.ROOT), name);
    };
  }

  private static String warehouse(String name, Map<String, String> options) {
    return WAREHOUSE
        .find(options)
        .filter(folder -> !folder.isBlank())
        .orElseThrow(
            () ->
                ErrorCode.INVALID_OPTION.error(
                    "Catalog %s needs a folder. Set spark.sql.catalog.%s.warehouse.", name, name));
  }

  /** A statement's table properties, over the catalog's defaults and under its overrides. */
  static Map<String, String> tableProperties(
      Map<String, String> options, Map<String, String> given) {
    Map<String, String> properties = new TreeMap<>(TABLE_DEFAULT.family(options));
    properties.putAll(given);
    properties.putAll(TABLE_OVERRIDE.family(options));
    return properties;
  }
}
