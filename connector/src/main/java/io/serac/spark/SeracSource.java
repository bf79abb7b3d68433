package io.serac.spark;

import io.serac.core.error.ErrorCode;
import io.serac.spark.catalog.Selectors;
import io.serac.spark.compat.CatalogPlugins;
import io.serac.spark.compat.SparkVersions;
import io.serac.spark.read.ReadOptions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.SupportsCatalogOptions;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** {@code format("serac")}, which loads and saves a table by its name or by its path. */
public class SeracSource implements DataSourceRegister, SupportsCatalogOptions {
  private static final String CATALOGS = "spark.sql.catalog.";
  private static final String PATH_CATALOG = "serac_paths";
  private static final List<String> VERSION_OPTIONS =
      List.of(
          "versionAsOf",
          ReadOptions.SNAPSHOT_ID.key(),
          ReadOptions.BRANCH.key(),
          ReadOptions.TAG.key());

  @Override
  public String shortName() {
    return "serac";
  }

  @Override
  public String extractCatalog(CaseInsensitiveStringMap options) {
    return resolve(options).get(0);
  }

  @Override
  public Identifier extractIdentifier(CaseInsensitiveStringMap options) {
    List<String> parts = resolve(options);
    int last = parts.size() - 1;
    return Identifier.of(parts.subList(1, last).toArray(String[]::new), parts.get(last));
  }

  /** The table's full name, its catalog first. */
  private static List<String> resolve(CaseInsensitiveStringMap options) {
    SparkVersions.checkRunning();
    String target = options.get("path");
    if (target == null) {
      throw ErrorCode.INVALID_ARGUMENT.error("Give one table's name or path to load or save.");
    }
    SparkSession spark = SparkSession.active();
    return target.contains("/") ? byPath(spark, target) : byName(spark, target);
  }

  private static List<String> byPath(SparkSession spark, String path) {
    spark.conf().set(CATALOGS + PATH_CATALOG, PathCatalog.class.getName());
    int hash = path.lastIndexOf('#');
    return hash > path.lastIndexOf('/') && Selectors.isSuffix(path.substring(hash + 1))
        ? List.of(PATH_CATALOG, path.substring(0, hash), path.substring(hash + 1))
        : List.of(PATH_CATALOG, path);
  }

  private static List<String> byName(SparkSession spark, String name) {
    List<String> parts = new ArrayList<>(parse(name));
    if (parts.size() == 1) {
      parts.addAll(0, parse(spark.catalog().currentDatabase()));
      parts.add(0, spark.catalog().currentCatalog());
    } else if (!parts.get(0).equalsIgnoreCase("spark_catalog")
        && !spark.conf().contains(CATALOGS + parts.get(0))) {
      parts.add(0, spark.catalog().currentCatalog());
    }
    if (!spark.conf().get(CATALOGS + parts.get(0), "builtin").startsWith("io.serac.")) {
      throw ErrorCode.INVALID_NAME.error(
          "%s is in the catalog %s, which is not Serac's. Put a Serac catalog's name before it, or"
              + " give a path with a slash in it.",
          name, parts.get(0));
    }
    return parts;
  }

  private static List<String> parse(String name) {
    return name.isEmpty() ? List.of() : List.of(Expressions.column(name).fieldNames());
  }

  /** Travel is resolved here rather than in the scan, so that it also picks the schema. */
  @Override
  public Optional<String> extractTimeTravelVersion(CaseInsensitiveStringMap options) {
    List<String> given = VERSION_OPTIONS.stream().filter(options::containsKey).toList();
    if (given.size() > 1) {
      throw ErrorCode.INVALID_OPTION.error("Set only one of the options %s.", given);
    }
    return given.stream().findFirst().map(options::get);
  }

  @Override
  public Optional<String> extractTimeTravelTimestamp(CaseInsensitiveStringMap options) {
    return ReadOptions.AS_OF_TIMESTAMP
        .find(options)
        .map(millis -> Instant.ofEpochMilli(millis).toString())
        .or(() -> Optional.ofNullable(options.get("timestampAsOf")));
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return new StructType(
        Stream.of(load(options).columns())
            .map(
                column ->
                    DataTypes.createStructField(
                        column.name(), column.dataType(), column.nullable()))
            .toArray(StructField[]::new));
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return load(new CaseInsensitiveStringMap(options));
  }

  /** Spark asks a source for a table directly only for streams and for its built-in catalog. */
  private Table load(CaseInsensitiveStringMap options) {
    SparkVersions.checkRunning();
    if (!options.containsKey("path")) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "A stream needs a table's name or path, and Spark's built-in catalog cannot keep Serac"
              + " tables. Set spark.sql.catalog.NAME=%s and name the table NAME.namespace.table.",
          SeracCatalog.class.getName());
    }
    TableCatalog catalog =
        (TableCatalog) CatalogPlugins.find(extractCatalog(options)).orElseThrow();
    try {
      return catalog.loadTable(extractIdentifier(options));
    } catch (NoSuchTableException e) {
      throw ErrorCode.TABLE_NOT_FOUND.error(
          e, "There is no table %s. Create it first.", options.get("path"));
    }
  }
}
