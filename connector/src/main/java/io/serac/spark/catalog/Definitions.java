package io.serac.spark.catalog;

import io.serac.core.define.CheckConstraint;
import io.serac.core.define.TableDefinition;
import io.serac.core.define.Term;
import io.serac.core.error.ErrorCode;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.spark.convert.ColumnDefaults;
import io.serac.spark.convert.SparkTransforms;
import io.serac.spark.convert.TableTypes;
import io.serac.spark.write.WriteOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.DefaultValue;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.catalog.constraints.Check;
import org.apache.spark.sql.connector.catalog.constraints.Constraint;
import org.apache.spark.sql.connector.catalog.constraints.PrimaryKey;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Reads what Spark says of a table to create or replace. */
final class Definitions {
  private static final Set<String> PROVIDERS = Set.of("serac", "iceberg", "parquet");
  private static final Set<String> FORMAT_PROVIDERS = Set.of("orc", "avro");

  private Definitions() {}

  /**
   * @param withDefaults false for a query's columns, which carry the defaults of the tables it read
   */
  static TableDefinition of(
      TableInfo table, Map<String, String> catalogOptions, boolean withDefaults) {
    Map<String, String> properties =
        checked(
            CatalogOptions.tableProperties(
                catalogOptions, withProvidersFormat(table.properties())));
    List<Term> partitioning = new ArrayList<>();
    List<List<String>> sortColumns = List.of();
    for (Transform transform : table.partitions()) {
      if (transform.name().equals("cluster_by")) {
        sortColumns = paths(transform.references());
      } else {
        partitioning.add(SparkTransforms.fromSpark(transform));
      }
    }
    List<Field> columns = new ArrayList<>();
    for (Column column : table.columns()) {
      Field field = field(column.name(), column.dataType(), column.nullable(), column.comment());
      columns.add(withDefaults ? withDefault(field, column.defaultValue()) : field);
    }
    return new TableDefinition(
        new Type.Struct(columns),
        partitioning,
        sortColumns,
        properties,
        Stream.of(table.constraints())
            .filter(each -> !(each instanceof PrimaryKey))
            .map(Definitions::constraint)
            .toList(),
        Stream.of(table.constraints())
            .filter(PrimaryKey.class::isInstance)
            .flatMap(key -> paths(((PrimaryKey) key).columns()).stream())
            .toList());
  }

  static Field field(String name, DataType sparkType, boolean nullable, @Nullable String doc) {
    return new Field(0, name, TableTypes.fromSpark(name, sparkType), !nullable).withDoc(doc);
  }

  static Field withDefault(Field field, @Nullable DefaultValue given) {
    return field.withDefaults(null, ColumnDefaults.fromSpark(field, given));
  }

  static List<List<String>> paths(NamedReference[] columns) {
    return Stream.of(columns).map(column -> List.of(column.fieldNames())).toList();
  }

  static CheckConstraint constraint(Constraint constraint) {
    if (constraint instanceof Check check && check.predicateSql() != null) {
      return new CheckConstraint(check.name(), check.predicateSql());
    }
    throw ErrorCode.UNSUPPORTED_FEATURE.error(
        "Serac keeps only CHECK and PRIMARY KEY constraints, since nothing would enforce %s. Leave it out.",
        constraint.toDDL());
  }

  /** Parquet sets nothing: it is what {@code saveAsTable} says when the user names no format. */
  private static Map<String, String> withProvidersFormat(Map<String, String> given) {
    Map<String, String> properties = new LinkedHashMap<>(given);
    String provider = given.getOrDefault(TableCatalog.PROP_PROVIDER, "serac");
    String name = provider.toLowerCase(Locale.ROOT);
    if (FORMAT_PROVIDERS.contains(name)) {
      properties.putIfAbsent(WriteOptions.FORMAT.property().key(), name);
    } else if (!PROVIDERS.contains(name)) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "A Serac catalog cannot hold a table USING %s. Write USING serac, or leave USING out.",
          provider);
    }
    return properties;
  }

  /** The properties that a user gave, as they are to be stored. */
  static Map<String, String> checked(Map<String, String> properties) {
    String collation = properties.get(TableCatalog.PROP_COLLATION);
    if (collation != null && !collation.equalsIgnoreCase("UTF8_BINARY")) {
      throw ErrorCode.UNSUPPORTED_TYPE.error(
          "The table format orders strings by their bytes, not by the collation %s. Use COLLATE in"
              + " queries instead.",
          collation);
    }
    Map<String, String> stored = new TreeMap<>(properties);
    stored.replaceAll(DeclaredProperties::stored);
    return stored;
  }
}
