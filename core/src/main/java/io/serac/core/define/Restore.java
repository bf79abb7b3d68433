package io.serac.core.define;

import io.serac.core.codec.ManifestLists;
import io.serac.core.commit.Operation;
import io.serac.core.commit.PastVersions;
import io.serac.core.commit.Staging;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Requirement;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.storage.Storage;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Points main at a snapshot, and brings back the columns, partitioning, sort order and constraints
 * that the table had when the snapshot was made.
 *
 * @param fromId main's head as the user saw it; any other head is a conflict
 */
public record Restore(@Nullable Long fromId, long toId) implements Operation {
  public static Restore of(TableMetadata table, Snapshot target) {
    return new Restore(table.currentSnapshot().map(Snapshot::id).orElse(null), target.id());
  }

  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    Snapshot target = base.snapshot(toId);
    Storage storage = staging.environment().storage();
    Revision revision = new Revision(base);
    revision.schema = base.schemaOf(target);
    keepWideWhereNeeded(revision);
    PastVersions.thatAdded(target, base, storage)
        .ifPresentOrElse(
            version -> takeLayoutOf(version, revision),
            () -> inferLayout(ManifestLists.read(storage, target), revision));
    revision.requirements.add(new Requirement.RefAt(Ref.MAIN, fromId));
    Proposal definition = revision.propose();
    List<Update> updates = new ArrayList<>(definition.updates());
    Ref main = base.refs().getOrDefault(Ref.MAIN, Ref.branch(toId));
    updates.add(new Update.SetRef(Ref.MAIN, main.movedTo(toId)));
    return new Proposal(definition.requirements(), updates);
  }

  /** All manifests and branches are read with the current schema, and some now hold wide values. */
  private static void keepWideWhereNeeded(Revision revision) {
    TableMetadata base = revision.base;
    List<Schema> branches =
        base.refs().entrySet().stream()
            .filter(ref -> ref.getValue().isBranch() && !ref.getKey().equals(Ref.MAIN))
            .map(ref -> base.schemaOf(base.snapshotOf(ref.getKey())))
            .toList();
    List<PartitionField> partitionFields = Partitioning.everUsed(base);
    for (Field old : List.copyOf(revision.schema.allFields())) {
      boolean partitions =
          partitionFields.stream().anyMatch(field -> field.sourceIds().contains(old.id()));
      for (Schema other : partitions ? base.schemas().values() : branches) {
        other
            .find(old.id())
            .map(Field::type)
            .filter(
                type ->
                    !type.isNested()
                        && revision.field(old.id()).type().promotesTo(type, base.formatVersion()))
            .ifPresent(wide -> revision.edit(old.id(), field -> field.promotedTo(wide)));
      }
    }
  }

  private static void takeLayoutOf(TableMetadata version, Revision revision) {
    revision.partitioning = version.spec().fields();
    revision.sortKeys = version.sortOrder().keys();
    CheckConstraint.in(revision.properties).forEach(now -> revision.properties.remove(now.key()));
    CheckConstraint.in(version.properties()).forEach(then -> TableChanges.add(revision, then));
  }

  /** Takes the spec of the newest files, and keeps what of the rest the old columns can bear. */
  private static void inferLayout(List<Manifest> manifests, Revision revision) {
    Schema schema = revision.schema;
    manifests.stream()
        .filter(manifest -> !manifest.holdsDeletes() && manifest.mayHaveLiveFiles())
        .max(Comparator.comparingLong(Manifest::minSequenceNumber))
        .ifPresent(newest -> revision.partitioning = revision.base.spec(newest.specId()).fields());
    if (!revision.partitioning.stream()
        .allMatch(field -> field.isDropped() || hasAll(schema, field.sourceIds()))) {
      revision.partitioning = Partitioning.fieldsFor(revision, List.of());
    }
    if (!revision.sortKeys.stream().allMatch(key -> hasAll(schema, key.sourceIds()))) {
      revision.sortKeys = List.of();
    }
    for (Field now : revision.before.allFields()) {
      if (schema.find(now.id()).filter(then -> then.name().equals(now.name())).isEmpty()) {
        CheckConstraint.in(revision.properties).stream()
            .filter(constraint -> constraint.uses(revision.before.pathTo(now.id())))
            .forEach(constraint -> revision.properties.remove(constraint.key()));
      }
    }
  }

  private static boolean hasAll(Schema schema, List<Integer> fieldIds) {
    return fieldIds.stream().allMatch(id -> schema.find(id).isPresent());
  }
}
