package io.serac.core.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.serac.core.codec.ManifestLists;
import io.serac.core.compaction.FileChooser;
import io.serac.core.maintenance.AttachStatistics;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Whether the statistics that the user once computed still describe main. */
record StatisticsChecks(Patient patient) {
  private static final double MAX_CHANGE = 0.2;

  Finding distinctValues() {
    TableMetadata table = patient.table();
    Optional<Snapshot> described = latestIn(table.statistics().keySet());
    List<String> columns =
        described.stream()
            .flatMap(
                snapshot -> requireNonNull(table.statistics().get(snapshot.id())).blobs().stream())
            .filter(blob -> blob.distinctCount().isPresent())
            .map(blob -> blob.fieldIds().get(0))
            .distinct()
            .filter(id -> table.schema().find(id).isPresent())
            .flatMap(id -> nameInHead(id).stream())
            .toList();
    String names = columns.stream().map(SqlText::literal).collect(joining(", "));
    return judge(
        described.filter(snapshot -> !columns.isEmpty()),
        patient.sql().call("compute_table_stats", "columns => array(" + names + ")"),
        () -> FileChooser.bytes(patient.files().get()),
        () -> AttachStatistics.of(patient.shop().sketch(table, columns)));
  }

  Finding partitions() {
    TableMetadata table = patient.table();
    return judge(
        latestIn(table.partitionStatistics().keySet())
            .filter(snapshot -> !table.unifiedPartitionType(table.schema()).fields().isEmpty()),
        patient.sql().call("compute_partition_stats"),
        () ->
            ManifestLists.read(patient.planner().storage(), head()).stream()
                .mapToLong(Manifest::length)
                .sum(),
        () -> AttachStatistics.of(patient.shop().totalPartitions(table)));
  }

  /** The procedure takes a column's name as it is, and a nested field's path in quotes. */
  private Optional<String> nameInHead(int fieldId) {
    Schema schema = patient.table().schemaOf(head());
    return schema
        .find(fieldId)
        .map(field -> Lists.transform(schema.pathTo(fieldId), Field::name))
        .map(path -> path.size() == 1 ? path.get(0) : SqlText.path(path));
  }

  private Finding judge(
      Optional<Snapshot> described,
      String sql,
      LongSupplier bytes,
      Supplier<AttachStatistics> compute) {
    if (described.isEmpty()) {
      return Finding.ok("None have been computed.");
    }
    long changed =
        patient
            .table()
            .ancestry(head())
            .takeWhile(snapshot -> snapshot.id() != described.get().id())
            .mapToLong(Rhythm::changedRows)
            .sum();
    long rows = described.get().total("records").orElse(0);
    String detail = changed + " rows have changed since " + rows + " were described.";
    if (changed <= MAX_CHANGE * rows) {
      return Finding.ok(detail);
    }
    return Finding.fix(
        detail,
        sql,
        Remedy.whole(
            bytes.getAsLong(),
            () -> {
              patient.shop().commit(compute.get());
              return "Computed them anew.";
            }));
  }

  private Optional<Snapshot> latestIn(Set<Long> snapshotIds) {
    return patient.table().currentSnapshot().stream()
        .flatMap(patient.table()::ancestry)
        .filter(snapshot -> snapshotIds.contains(snapshot.id()))
        .findFirst();
  }

  private Snapshot head() {
    return patient.table().snapshotOf(Ref.MAIN);
  }
}
