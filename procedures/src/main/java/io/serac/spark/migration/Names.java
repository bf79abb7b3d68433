package io.serac.spark.migration;

import io.serac.core.error.ErrorCode;
import io.serac.spark.compat.SessionTable;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.internal.SQLConf;

/** Reads and writes the names that the migration procedures take. */
final class Names {
  static final String SESSION_CATALOG = "spark_catalog";

  private Names() {}

  static List<String> parse(String name) {
    if (name.isBlank()) {
      throw ErrorCode.INVALID_ARGUMENT.error("The name is empty.");
    }
    return List.of(Expressions.column(name).fieldNames());
  }

  /** Quoted, so that SQL reads it back whatever characters it holds. */
  static String quote(String... parts) {
    return QuotingUtils.quoted(parts);
  }

  static String inSession(String database, String name) {
    return quote(SESSION_CATALOG, database, name);
  }

  /** A table of Spark's catalog. The name may start with that of {@code catalog} instead. */
  static Identifier sessionTable(String name, String catalog) {
    List<String> parts = withoutCatalog(parse(name), 3, catalog);
    if (parts.size() > 2) {
      throw ErrorCode.INVALID_NAME.error(
          "%s is not in spark_catalog, where Hive and Spark tables are. Name one as database.table.",
          name);
    }
    String database = parts.size() == 2 ? parts.get(0) : SessionTable.currentDatabase();
    return Identifier.of(new String[] {fold(database)}, fold(parts.get(parts.size() - 1)));
  }

  static String sessionDatabase(String name, String catalog) {
    List<String> parts = withoutCatalog(parse(name), 2, catalog);
    if (parts.size() > 1 || !SessionTable.hasDatabase(parts.get(0))) {
      throw ErrorCode.NAMESPACE_NOT_FOUND.error(
          "spark_catalog has no database %s. See SHOW DATABASES IN spark_catalog.", name);
    }
    return fold(parts.get(0));
  }

  private static List<String> withoutCatalog(List<String> parts, int fullSize, String catalog) {
    return parts.size() == fullSize
            && Stream.of(SESSION_CATALOG, catalog).anyMatch(parts.get(0)::equalsIgnoreCase)
        ? parts.subList(1, fullSize)
        : parts;
  }

  /** The form in which the session compares names. */
  static String fold(String name) {
    return isCaseSensitive() ? name : name.toLowerCase(Locale.ROOT);
  }

  static boolean isCaseSensitive() {
    return SQLConf.get().caseSensitiveAnalysis();
  }
}
