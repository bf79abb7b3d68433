package io.serac.core.define;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Requirement;
import io.serac.core.metadata.SortOrder;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** The updates between a table and its revision. Equal schemas, specs and orders are reused. */
final class Difference {
  private final Revision revision;
  private final TableMetadata base;
  private final List<Update> updates = new ArrayList<>();

  private Difference(Revision revision) {
    this.revision = revision;
    this.base = revision.base;
  }

  static Proposal of(Revision revision) {
    return new Difference(revision).proposal();
  }

  private Proposal proposal() {
    List<Requirement> requirements = new ArrayList<>(revision.requirements);
    if (revision.formatVersion != base.formatVersion()) {
      updates.add(new Update.UpgradeFormat(revision.formatVersion));
    }
    Schema schema = revision.schema;
    select(
        base.schemas(),
        base.currentSchemaId(),
        schema::sameColumns,
        nextId(base.schemas(), 0),
        id -> new Update.AddSchema(schema.withId(id)),
        Update.SetCurrentSchema::new);
    select(
        base.specs(),
        base.defaultSpecId(),
        spec -> spec.fields().equals(revision.partitioning),
        nextId(base.specs(), 0),
        id -> new Update.AddSpec(new PartitionSpec(id, revision.partitioning)),
        Update.SetDefaultSpec::new);
    select(
        base.sortOrders(),
        base.defaultSortOrderId(),
        order -> order.keys().equals(revision.sortKeys),
        revision.sortKeys.isEmpty() ? SortOrder.UNSORTED.id() : nextId(base.sortOrders(), 1),
        id -> new Update.AddSortOrder(new SortOrder(id, revision.sortKeys)),
        Update.SetDefaultSortOrder::new);
    if (!updates.isEmpty()) {
      requirements.addAll(Requirement.sameLayout(base));
    }
    if (!revision.location.equals(base.location())) {
      updates.add(new Update.SetLocation(revision.location));
    }
    addProperties();
    return new Proposal(requirements, updates);
  }

  /** Makes the wanted one of some numbered versions current, adding it first if it is new. */
  private <T> void select(
      Map<Integer, T> known,
      int currentId,
      Predicate<T> isWanted,
      int newId,
      IntFunction<Update> add,
      IntFunction<Update> makeCurrent) {
    Set<Integer> matches = Maps.filterValues(known, isWanted::test).keySet();
    if (matches.isEmpty()) {
      updates.add(add.apply(newId));
    }
    if (!matches.contains(currentId)) {
      updates.add(makeCurrent.apply(matches.stream().findFirst().orElse(newId)));
    }
  }

  private static int nextId(Map<Integer, ?> known, int first) {
    return known.keySet().stream().mapToInt(id -> id + 1).reduce(first, Math::max);
  }

  private void addProperties() {
    Set<String> removed = Sets.difference(base.properties().keySet(), revision.properties.keySet());
    if (!removed.isEmpty()) {
      updates.add(new Update.RemoveProperties(ImmutableSet.copyOf(removed)));
    }
    Map<String, String> set =
        ImmutableMap.copyOf(
            Sets.difference(revision.properties.entrySet(), base.properties().entrySet()));
    if (!set.isEmpty()) {
      updates.add(new Update.SetProperties(set));
    }
  }
}
