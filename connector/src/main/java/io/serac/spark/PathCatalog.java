package io.serac.spark;

import io.serac.spark.catalog.Folders;
import io.serac.spark.catalog.Tables;
import io.serac.spark.storage.SparkStorage;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Where {@link SeracSource} sends paths, since Spark creates and reloads tables by catalog. */
public final class PathCatalog extends SeracCatalog {
  @Override
  Tables open(CaseInsensitiveStringMap options, SparkStorage storage) {
    return new Tables(name(), "", new Folders(storage), storage, options.asCaseSensitiveMap());
  }
}
