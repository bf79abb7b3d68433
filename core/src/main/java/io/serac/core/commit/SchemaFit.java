package io.serac.core.commit;

import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compares the columns and constraints that a change was planned on with those of {@code now}. */
record SchemaFit(TableMetadata seen, Command command, boolean addsRows, TableMetadata now) {
  private static final String CONSTRAINT_PREFIX = TableProperties.CONSTRAINTS.key();

  SchemaFit(FileChange change, TableMetadata now) {
    this(change.seen(), change.command(), !change.added().isEmpty(), now);
  }

  /** What another commit did that the change cannot follow, as the rest of a sentence. */
  Optional<String> misfit() {
    for (Field field : now.schema().allFields()) {
      if (!newRowsFit(field)) {
        return Optional.of(
            "changed column "
                + now.schema().nameOf(field.id())
                + " so that the new rows do not fit");
      }
      // Rows that were copied while the column was dropped have lost their values.
      if (command != Command.APPEND && isRestored(field)) {
        return Optional.of("brought back the dropped column " + now.schema().nameOf(field.id()));
      }
      // Any other command reads partitions, as the narrower type that it knows.
      if (command != Command.APPEND && isWidened(field) && isPartitionSource(field)) {
        return Optional.of(
            "widened column " + now.schema().nameOf(field.id()) + ", by which it is partitioned");
      }
    }
    return addsRows ? uncheckedConstraint().or(this::uncheckedKey) : Optional.empty();
  }

  private boolean newRowsFit(Field field) {
    Schema written = seen.schema();
    Optional<Field> ours = written.find(field.id());
    List<Field> path = now.schema().pathTo(field.id());
    boolean parentWritten =
        path.size() == 1 || written.find(path.get(path.size() - 2).id()).isPresent();
    boolean filled =
        ours.map(Field::required).orElse(field.initialDefault() != null || !parentWritten);
    boolean readable =
        ours.isEmpty() || field.type().isNested() || ours.get().type().promotesTo(field.type(), 3);
    return readable && (filled || !field.required());
  }

  private boolean isRestored(Field field) {
    return field.id() <= seen.lastColumnId() && seen.schema().find(field.id()).isEmpty();
  }

  private boolean isWidened(Field field) {
    return seen.schema()
        .find(field.id())
        .filter(ours -> ours.type().kind() != field.type().kind())
        .isPresent();
  }

  private boolean isPartitionSource(Field field) {
    return now.specs().values().stream()
        .flatMap(spec -> spec.fields().stream())
        .anyMatch(partition -> partition.sourceIds().contains(field.id()));
  }

  private Optional<String> uncheckedKey() {
    Set<Integer> key = now.uniqueKey();
    return key.isEmpty() || key.equals(seen.uniqueKey())
        ? Optional.empty()
        : Optional.of("gave the table a unique key, against which the new rows were not checked");
  }

  private Optional<String> uncheckedConstraint() {
    Map<String, String> checked = seen.properties();
    return now.properties().entrySet().stream()
        .filter(property -> property.getKey().startsWith(CONSTRAINT_PREFIX))
        .filter(constraint -> !constraint.getValue().equals(checked.get(constraint.getKey())))
        .map(constraint -> constraint.getKey().substring(CONSTRAINT_PREFIX.length()))
        .map(name -> "added constraint " + name + ", against which the new rows were not checked")
        .findFirst();
  }
}
