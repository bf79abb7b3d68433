package io.serac.benchmarks.data;

import io.serac.benchmarks.run.Settings;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;

/** A folder of generated files, one for each scale. */
public enum Input {
  LINEITEM,
  OTHER_TPCH_TABLES,
  MANY_FILES,
  /** Small Parquet files in a folder for each {@code day}, as Hive lays them out. */
  HIVE_FOLDERS;

  public static int hiveFiles(Settings settings) {
    return 10 * settings.scaled(200);
  }

  public Path folder(Settings settings) {
    return settings
        .data()
        .resolve("scale-" + settings.scale())
        .resolve(name().toLowerCase(Locale.ROOT));
  }

  public boolean isReady(Settings settings) {
    return Files.exists(marker(settings));
  }

  private Path marker(Settings settings) {
    return folder(settings).resolve("_READY");
  }

  public void prepare(SparkSession spark, Settings settings) throws IOException {
    if (isReady(settings)) {
      return;
    }
    Path folder = folder(settings);
    System.err.println("Generating " + folder);
    FileUtils.deleteDirectory(folder.toFile());
    switch (this) {
      case LINEITEM, OTHER_TPCH_TABLES ->
          TpchTable.getTables().stream()
              .map(TpchTable::getTableName)
              .filter(table -> TpchData.inputOf(table) == this)
              .forEach(table -> TpchData.generate(spark, settings, table));
      case MANY_FILES -> ManyFiles.generate(spark, settings);
      case HIVE_FOLDERS ->
          spark
              .range(0, 100L * hiveFiles(settings), 1, 10)
              .selectExpr(
                  "id", "md5(string(id)) note", "int(id % " + hiveFiles(settings) / 10 + ") day")
              .write()
              .partitionBy("day")
              .parquet(folder.toString());
    }
    Files.createFile(marker(settings));
  }
}
