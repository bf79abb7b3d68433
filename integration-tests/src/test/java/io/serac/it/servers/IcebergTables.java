package io.serac.it.servers;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;

/** Iceberg's view of the tables that an {@link Appender} commits to. */
public final class IcebergTables {
  private IcebergTables() {}

  /** How Iceberg's Hadoop client reaches MinIO. */
  public static Map<String, String> hadoopSettings() {
    return Map.of(
        "fs.s3.impl",
        "org.apache.hadoop.fs.s3a.S3AFileSystem",
        "fs.s3a.endpoint",
        "http://127.0.0.1:" + Servers.minioPort(),
        "fs.s3a.endpoint.region",
        Servers.REGION,
        "fs.s3a.path.style.access",
        "true",
        "fs.s3a.aws.credentials.provider",
        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key",
        Servers.ACCESS_KEY,
        "fs.s3a.secret.key",
        Servers.SECRET_KEY);
  }

  /** A table whose writers, having lost a race, leave the few cores to the others. */
  static Table create(String folder) {
    Configuration hadoop = new Configuration();
    hadoopSettings().forEach(hadoop::set);
    return new HadoopTables(hadoop)
        .create(
            new Schema(Types.NestedField.optional(1, "a", Types.IntegerType.get())),
            PartitionSpec.unpartitioned(),
            Map.of(
                "commit.retry.min-wait-ms",
                "2000",
                "commit.retry.max-wait-ms",
                "4000",
                "commit.status-check.min-wait-ms",
                "1"),
            folder);
  }

  static List<String> dataFileNames(Table table) throws IOException {
    table.refresh();
    List<String> names = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      tasks.forEach(task -> names.add(task.file().location().replaceFirst(".*/", "")));
    }
    return names;
  }
}
