package io.serac.core.verify;

import static java.util.Objects.requireNonNullElse;

import io.serac.core.codec.ManifestLists;
import io.serac.core.commit.Environment;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.maintenance.Cluster;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.Bins;
import io.serac.core.storage.Storage;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for faults in the files of some snapshots. It changes nothing.
 *
 * @param cluster does the work for more than {@code maxLocalFiles} files, and all decoding
 */
public record Verification(Environment environment, Cluster cluster, int maxLocalFiles) {
  private static final int MAX_TRIES = 3;
  private static final long MANIFEST_BYTES_PER_TASK = 8 << 20;
  private static final int FILES_PER_TASK = 10_000;
  private static final int DECODED_FILES_PER_TASK = 8;
  private static final int MAX_TASKS = 10_000;

  /** The snapshots that branches and tags point at, main's first. */
  public static List<Snapshot> heads(TableMetadata table) {
    return Stream.concat(
            table.currentSnapshot().stream(), table.refs().keySet().stream().map(table::snapshotOf))
        .distinct()
        .toList();
  }

  /**
   * Runs a check again if it found faults in a snapshot that has meanwhile expired, since an expiry
   * deletes files.
   */
  public static <T> List<Fault> onLatest(
      Supplier<T> latest, Function<T, TableMetadata> metadata, Function<T, List<Fault>> check) {
    T table = latest.get();
    for (int tries = 1; ; tries++) {
      List<Fault> faults = check.apply(table);
      table = faults.isEmpty() ? table : latest.get();
      TableMetadata now = metadata.apply(table);
      if (faults.stream().allMatch(fault -> now.snapshots().containsKey(fault.snapshotId()))) {
        return faults;
      } else if (tries == MAX_TRIES) {
        throw ErrorCode.SNAPSHOT_NOT_FOUND.error(
            "Snapshots of the table at %s keep expiring while they are verified. Run it again.",
            now.location());
      }
    }
  }

  /** Given {@code rows}, it also decodes each file and holds it against its manifest. */
  public List<Fault> run(TableMetadata table, List<Snapshot> snapshots, @Nullable RowSource rows) {
    List<Fault> faults = new ArrayList<>();
    List<ManifestCheck> manifests = manifestsOf(table, snapshots, faults);
    long files = manifests.stream().mapToLong(each -> each.manifest().liveFiles()).sum();
    long tasks = 1 + files / (rows == null ? FILES_PER_TASK : DECODED_FILES_PER_TASK);
    FileCheck check =
        new FileCheck(
            snapshots.stream().map(Snapshot::id).toList(),
            (int) Math.min(tasks, MAX_TASKS),
            Map.copyOf(table.specs()),
            rows == null ? Type.Struct.of() : columnsOf(table, rows),
            rows);
    Cluster runner =
        rows == null && files <= maxLocalFiles ? Cluster.local(environment.storage()) : cluster;
    runner
        .<List<ManifestCheck>, FileCheck.Lot, List<Fault>>regroup(
            Bins.pack(manifests, each -> each.manifest().length(), MANIFEST_BYTES_PER_TASK, 1),
            check.groups(),
            check::route,
            check::finish)
        .values()
        .forEach(faults::addAll);
    snapshots.forEach(snapshot -> checkStatistics(table, snapshot.id(), faults));

    // The vectors of one Puffin file, and the manifests of one data file, find the same fault.
    Set<List<?>> seen = new HashSet<>();
    return faults.stream()
        .filter(fault -> seen.add(List.of(fault.kind(), fault.path(), fault.detail())))
        .sorted(Comparator.comparing(Fault::kind).thenComparing(Fault::path))
        .toList();
  }

  private List<ManifestCheck> manifestsOf(
      TableMetadata table, List<Snapshot> snapshots, List<Fault> faults) {
    Map<String, ManifestCheck> found = new LinkedHashMap<>();
    for (int i = 0; i < snapshots.size(); i++) {
      Snapshot snapshot = snapshots.get(i);
      String list = requireNonNullElse(snapshot.manifestList(), String.valueOf(table.file()));
      try {
        Set<String> listed = new HashSet<>();
        for (Manifest manifest : ManifestLists.read(environment.storage(), snapshot)) {
          if (!listed.add(manifest.path())) {
            String detail = "It names " + manifest.path() + " more than once.";
            faults.add(new Fault(Fault.Kind.BROKEN_MANIFEST, list, snapshot.id(), detail));
          }
          found
              .computeIfAbsent(
                  manifest.path(),
                  path ->
                      new ManifestCheck(
                          manifest,
                          table.partitionType(table.spec(manifest.specId()), table.schema()),
                          new BitSet(),
                          snapshot.id()))
              .snapshots()
              .set(i);
        }
      } catch (SeracException e) {
        faults.add(Fault.ofManifest(list, snapshot.id(), e));
      }
    }
    return List.copyOf(found.values());
  }

  /** Every column that the table has or had, since tags and equality deletes read dropped ones. */
  private static Type.Struct columnsOf(TableMetadata table, RowSource rows) {
    return new Type.Struct(
        table.schemas().values().stream()
            .flatMap(schema -> schema.columns().stream())
            .map(Field::id)
            .distinct()
            .map(id -> table.schemaWith(id, table.schema()).orElseThrow().field(id))
            .map(column -> widest(column, table))
            .filter(column -> isReadable(column.type(), rows))
            .toList());
  }

  /** After a restore, tags and earlier snapshots may hold a wider type than the table's. */
  private static Field widest(Field field, TableMetadata table) {
    Type type = field.type();
    if (type.isNested()) {
      return field.withType(
          type.withFields(type.fields().stream().map(inner -> widest(inner, table)).toList()));
    }
    for (Schema schema : table.schemas().values()) {
      Type other = schema.find(field.id()).map(Field::type).orElse(type);
      type = type.promotesTo(other, table.formatVersion()) ? other : type;
    }
    return field.promotedTo(type);
  }

  private static boolean isReadable(Type type, RowSource rows) {
    return rows.canRead(type)
        && type.fields().stream().allMatch(inner -> isReadable(inner.type(), rows));
  }

  private void checkStatistics(TableMetadata table, long id, List<Fault> faults) {
    Storage storage = environment.storage();
    Optional.ofNullable(table.statistics().get(id))
        .flatMap(file -> Fault.ofLength(storage, file.path(), id, file.sizeInBytes()))
        .ifPresent(faults::add);
    Optional.ofNullable(table.partitionStatistics().get(id))
        .flatMap(file -> Fault.ofLength(storage, file.path(), id, file.sizeInBytes()))
        .ifPresent(faults::add);
  }
}
