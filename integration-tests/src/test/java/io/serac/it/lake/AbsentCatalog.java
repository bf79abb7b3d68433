package io.serac.it.lake;

import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.api.Assumptions;

/** Stands where Iceberg's catalog cannot run, and skips the test that uses it. */
public final class AbsentCatalog implements CatalogPlugin {
  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    Assumptions.abort("Iceberg's runtime does not fit this Spark");
  }

  @Override
  public String name() {
    return Engine.ICEBERG.catalog();
  }
}
