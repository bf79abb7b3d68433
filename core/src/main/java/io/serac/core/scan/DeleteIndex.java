package io.serac.core.scan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.serac.core.filter.ValueRange;
import io.serac.core.metadata.ColumnStats;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.PlannedFile.PlannedDelete;
import io.serac.core.storage.StorageErrors;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the delete files of a snapshot that apply to a data file, by the spec's scope rules. */
public final class DeleteIndex {
  private final TableMetadata table;
  private final Schema schema;
  private final Map<String, List<Indexed>> byDataFile = new HashMap<>();
  private final Map<Partition, List<Indexed>> byPartition = new HashMap<>();
  private final List<Indexed> global = new ArrayList<>();
  private final Map<Integer, Type> equalityTypes = new HashMap<>();

  private final Map<List<Integer>, Type.Struct> keyColumns = new HashMap<>();

  private record Indexed(ManifestEntry entry, PlannedDelete planned) {}

  public DeleteIndex(TableMetadata table, Schema schema) {
    this.table = table;
    this.schema = schema;
  }

  public void add(ManifestEntry entry, String manifestPath) {
    ContentFile file = entry.file();
    String target = soleTarget(file);
    PlannedDelete planned =
        new PlannedDelete(
            file.withStats(Map.of()),
            entry.snapshotId(),
            manifestPath,
            target != null,
            keyColumns.computeIfAbsent(file.deletes().equalityIds(), this::findKeyColumns));
    List<Indexed> scope;
    if (target != null) {
      scope = byDataFile.computeIfAbsent(target, absent -> new ArrayList<>(1));
    } else if (planned.isByEquality() && table.spec(file.partition().specId()).isUnpartitioned()) {
      scope = global;
    } else {
      scope = byPartition.computeIfAbsent(file.partition(), absent -> new ArrayList<>());
    }
    scope.add(new Indexed(entry, planned));
  }

  private Type.Struct findKeyColumns(List<Integer> fieldIds) {
    Type.Struct columns = Type.Struct.of();
    for (int id : fieldIds) {
      Schema owner = table.schemaWith(id, schema).orElse(schema);
      equalityTypes.put(id, owner.field(id).type());
      columns = union(columns, owner.select(Set.of(id)));
    }
    return columns;
  }

  private static Type.Struct union(Type.Struct left, Type.Struct right) {
    Map<Integer, Field> fields = new LinkedHashMap<>();
    for (Field field : Iterables.concat(left.fields(), right.fields())) {
      fields.merge(
          field.id(),
          field,
          (first, second) ->
              first.type() instanceof Type.Struct inner
                  ? first.withType(union(inner, (Type.Struct) second.type()))
                  : first);
    }
    return new Type.Struct(List.copyOf(fields.values()));
  }

  /** The fields whose statistics in data files can rule equality deletes out. */
  Set<Integer> equalityIds() {
    return equalityTypes.keySet();
  }

  public List<PlannedDelete> deletesFor(ManifestEntry data) {
    List<PlannedDelete> found = new ArrayList<>(0);
    for (Indexed delete :
        Iterables.concat(
            byDataFile.getOrDefault(data.file().path(), List.of()),
            byPartition.getOrDefault(data.file().partition(), List.of()),
            global)) {
      if (applies(delete, data)) {
        found.add(delete.planned());
      }
    }
    long vectors = found.stream().filter(delete -> delete.file().isVector()).count();
    if (vectors > 1) {
      throw StorageErrors.corrupt(
          found.get(0).manifestPath(),
          "the snapshot has several deletion vectors for " + data.file().path());
    } else if (vectors == 1) {
      found.removeIf(delete -> !delete.file().isVector() && !delete.isByEquality());
    }
    return found;
  }

  private boolean applies(Indexed delete, ManifestEntry data) {
    ContentFile file = delete.entry().file();
    long lead = delete.entry().dataSequenceNumber() - data.dataSequenceNumber();
    if (delete.planned().isByEquality()) {
      return lead > 0
          && file.deletes().equalityIds().stream()
              .allMatch(id -> mayShareValue(id, file, data.file()));
    }
    ValueRange paths = file.range(ReservedFields.DELETED_PATH.id(), Type.Simple.STRING);
    return lead >= 0
        && (delete.planned().exclusive()
            || overlap(paths, ValueRange.only(Bytes.utf8(data.file().path()))));
  }

  private boolean mayShareValue(int fieldId, ContentFile delete, ContentFile data) {
    Type type = requireNonNull(equalityTypes.get(fieldId));
    return overlap(delete.range(fieldId, type), data.range(fieldId, type));
  }

  private static boolean overlap(ValueRange left, ValueRange right) {
    return (left.mayHaveNull() && right.mayHaveNull())
        || (left.mayHaveNaN() && right.mayHaveNaN())
        || (left.mayHaveOrdinary()
            && right.mayHaveOrdinary()
            && inOrder(left.lower(), right.upper())
            && inOrder(right.lower(), left.upper()));
  }

  private static boolean inOrder(@Nullable Object lower, @Nullable Object upper) {
    return lower == null || upper == null || Values.compare(lower, upper) <= 0;
  }

  /** The one data file that a position delete names, which older writers tell only by bounds. */
  private static @Nullable String soleTarget(ContentFile file) {
    if (file.content() != ContentFile.Content.POSITION_DELETES) {
      return null;
    }
    String referenced = file.deletes().referencedDataFile();
    ColumnStats paths = file.stats().get(ReservedFields.DELETED_PATH.id());
    if (referenced == null
        && paths != null
        && paths.lower() != null
        && paths.lower().equals(paths.upper())) {
      return paths.lower().toString();
    }
    return referenced;
  }
}
