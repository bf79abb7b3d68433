package io.serac.benchmarks;

import io.serac.benchmarks.data.Input;
import io.serac.benchmarks.run.Engine;
import io.serac.benchmarks.run.Minio;
import io.serac.benchmarks.run.Run;
import io.serac.benchmarks.workload.Growth;
import io.serac.benchmarks.workload.Maintenance;
import io.serac.benchmarks.workload.Metadata;
import io.serac.benchmarks.workload.RowChanges;
import io.serac.benchmarks.workload.Scans;
import io.serac.benchmarks.workload.SmallHeap;
import io.serac.benchmarks.workload.Tpch;
import io.serac.benchmarks.workload.Upkeep;
import io.serac.benchmarks.workload.Upserts;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The groups of workloads, in the order in which they run. The first three share one load of {@code
 * lineitem}, so the one that changes it is the last of them.
 */
enum Group {
  SCAN,
  TPCH,
  ROWS,
  METADATA,
  MAINTENANCE,
  S3,
  UPSERT,
  UPKEEP,
  GROWTH,
  MEMORY;

  static final String USUAL_HEAP = "8g";

  /** {@code all} leaves out {@code s3} unless MinIO is up, and {@code none} only reports. */
  static List<Group> named(List<String> names) {
    List<String> known =
        Stream.concat(Stream.of(values()).map(Group::label), Stream.of("all", "none")).toList();
    if (!known.containsAll(names)) {
      throw new IllegalArgumentException("The groups are " + known + ", not " + names + ".");
    }
    if (names.contains(S3.label()) && !Minio.isUp()) {
      throw new IllegalArgumentException(
          "The group s3 needs MinIO. Run the command through .ci/with-servers.");
    }
    return Stream.of(values())
        .filter(
            group ->
                names.contains(group.label())
                    || (names.contains("all") && (group != S3 || Minio.isUp())))
        .toList();
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  String heap() {
    return this == MEMORY ? "2g" : USUAL_HEAP;
  }

  boolean runsOn(Engine engine) {
    return engine == Engine.SERAC || !List.of(UPKEEP, GROWTH, MEMORY).contains(this);
  }

  List<Input> inputs() {
    return switch (this) {
      case SCAN, ROWS, S3 -> List.of(Input.LINEITEM);
      case TPCH -> List.of(Input.LINEITEM, Input.OTHER_TPCH_TABLES);
      case METADATA -> List.of(Input.MANY_FILES);
      case MAINTENANCE -> List.of(Input.LINEITEM, Input.HIVE_FOLDERS);
      case UPSERT, UPKEEP, GROWTH -> List.of();
      case MEMORY -> List.of(Input.LINEITEM, Input.MANY_FILES);
    };
  }

  void run(Run run) throws IOException {
    switch (this) {
      case SCAN -> Scans.run(run, run.lake(Tpch.LAKE));
      case TPCH -> Tpch.run(run);
      case ROWS -> new RowChanges(run).run();
      case METADATA -> Metadata.run(run);
      case MAINTENANCE -> Maintenance.run(run);
      case S3 -> {
        Scans.run(run, run.lakeInMinio("s3_scans"));
        Metadata.commit(run, run.lakeInMinio("s3_commits"));
      }
      case UPSERT -> Upserts.run(run);
      case UPKEEP -> Upkeep.run(run);
      case GROWTH -> Growth.run(run);
      case MEMORY -> SmallHeap.run(run);
    }
  }
}
