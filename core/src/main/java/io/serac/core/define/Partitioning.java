package io.serac.core.define;

import com.google.common.collect.Iterables;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.transform.Temporal;
import io.serac.core.transform.Transform;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns the terms that a user wrote into partition fields. */
final class Partitioning {
  private Partitioning() {}

  static List<PartitionField> fieldsFor(Revision revision, List<Term> terms) {
    boolean byPosition = revision.formatVersion == 1;
    // Format 1 ties ids to positions, so there old fields stay in place, emptied if unwanted.
    List<PartitionField> known = byPosition ? revision.partitioning : everUsed(revision.base);
    List<PartitionField> fields = new ArrayList<>();
    int lastId = revision.base.lastPartitionId();
    for (Term term : terms) {
      int sourceId = term.sourceIn(revision.schema).id();
      Transform transform = term.transform();
      Optional<PartitionField> equivalent =
          known.stream()
              .filter(old -> old.sourceId() == sourceId && old.transform().equals(transform))
              .findFirst();
      PartitionField field =
          new PartitionField(
              equivalent.isPresent() ? equivalent.get().id() : ++lastId,
              transform.fieldName(revision.schema.nameOf(sourceId)),
              sourceId,
              transform);
      fields.forEach(earlier -> checkDistinct(earlier, field));
      fields.add(field);
    }
    return byPosition ? afterOldFields(revision, fields) : fields;
  }

  private static void checkDistinct(PartitionField first, PartitionField second) {
    if (first.name().equalsIgnoreCase(second.name())) {
      throw ErrorCode.INVALID_PARTITIONING.error(
          "Two partition fields would be named %s. Keep one.", second.name());
    }
    if (first.sourceId() == second.sourceId()
        && first.transform() instanceof Temporal
        && second.transform() instanceof Temporal) {
      throw ErrorCode.INVALID_PARTITIONING.error(
          "Partition fields %s and %s are redundant. Keep the finer one.",
          first.name(), second.name());
    }
  }

  private static List<PartitionField> afterOldFields(
      Revision revision, List<PartitionField> wanted) {
    Set<String> taken = new HashSet<>(ColumnProperties.idsByName(revision.schema).keySet());
    wanted.forEach(field -> taken.add(field.name()));
    Map<Integer, PartitionField> fields = new LinkedHashMap<>();
    for (PartitionField old : revision.partitioning) {
      String name = taken.contains(old.name()) ? old.name() + "_" + old.id() : old.name();
      fields.put(
          old.id(),
          new PartitionField(old.id(), name, old.sourceIds(), new Transform.AlwaysNull()));
    }
    wanted.forEach(field -> fields.put(field.id(), field));
    return List.copyOf(fields.values());
  }

  /**
   * A partition field may share its name only with the column that it is made from. Iceberg cannot
   * open a table where even a past one breaks this, unless its source has been dropped.
   */
  static void checkNames(Revision revision) {
    Map<String, Integer> columns = ColumnProperties.idsByName(revision.schema);
    for (PartitionField field : Iterables.concat(revision.partitioning, everUsed(revision.base))) {
      if (columns.getOrDefault(field.name(), field.sourceId()) != field.sourceId()
          && revision.schema.find(field.sourceId()).isPresent()) {
        throw ErrorCode.INVALID_PARTITIONING.error(
            "%s would name both a partition field, present or past, and another column. Give the"
                + " column another name.",
            field.name());
      }
    }
  }

  static List<PartitionField> everUsed(TableMetadata table) {
    return table.specs().values().stream().flatMap(spec -> spec.fields().stream()).toList();
  }
}
