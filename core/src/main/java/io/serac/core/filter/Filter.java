package io.serac.core.filter;

import static java.util.stream.Collectors.toSet;

import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Picks the rows for which a SQL predicate is true. There is no NOT: it is pushed down to the
 * conditions, so "unknown" and "false" need not be told apart. Build one with {@link #and} and
 * {@link #or}, which keep it flat however many terms it has.
 */
public sealed interface Filter extends Serializable {
  <R> R fold(Cases<R> cases);

  /** The verdict on a group of rows, given the verdict on each predicate. */
  Match match(Function<Predicate, Match> verdicts);

  /** The predicates at any depth. */
  Stream<Predicate> predicates();

  /** This filter with each predicate replaced. */
  Filter rewrite(Function<Predicate, Filter> replacement);

  default Set<Integer> fieldIds() {
    return predicates().map(Predicate::fieldId).collect(toSet());
  }

  /** Drops the predicates that are decided for a whole group of rows. */
  default Filter residual(Function<Predicate, Match> verdicts) {
    return rewrite(
        predicate ->
            switch (verdicts.apply(predicate)) {
              case NONE -> noRows();
              case MAYBE -> predicate;
              case ALL -> allRows();
            });
  }

  static Filter allRows() {
    return new And(List.of());
  }

  static Filter noRows() {
    return new Or(List.of());
  }

  static Filter and(Filter... parts) {
    return and(List.of(parts));
  }

  static Filter and(Collection<? extends Filter> parts) {
    Set<Filter> flat = new LinkedHashSet<>();
    for (Filter part : parts) {
      if (part.equals(noRows())) {
        return noRows();
      }
      flat.addAll(part instanceof And and ? and.parts() : List.of(part));
    }
    List<Filter> merged = mergeLists(flat, true);
    return merged.size() == 1 ? merged.get(0) : new And(merged);
  }

  static Filter or(Filter... parts) {
    return or(List.of(parts));
  }

  static Filter or(Collection<? extends Filter> parts) {
    Set<Filter> flat = new LinkedHashSet<>();
    for (Filter part : parts) {
      if (part.equals(allRows())) {
        return allRows();
      }
      flat.addAll(part instanceof Or or ? or.parts() : List.of(part));
    }
    List<Filter> merged = mergeLists(flat, false);
    return merged.size() == 1 ? merged.get(0) : new Or(merged);
  }

  /** Turns {@code a = 1 OR a = 2} into one IN, or {@code a <> 1 AND a <> 2} into one NOT IN. */
  private static List<Filter> mergeLists(Collection<Filter> parts, boolean negated) {
    List<Filter> merged = new ArrayList<>();
    Map<Integer, List<Predicate>> lists = new LinkedHashMap<>();
    for (Filter part : parts) {
      if (part instanceof Predicate predicate
          && predicate.condition() instanceof Condition.In in
          && in.negated() == negated) {
        lists.computeIfAbsent(predicate.fieldId(), id -> new ArrayList<>()).add(predicate);
      } else {
        merged.add(part);
      }
    }
    for (List<Predicate> same : lists.values()) {
      Predicate first = same.get(0);
      if (same.size() == 1) {
        merged.add(first);
      } else {
        List<Object> values = new ArrayList<>();
        same.forEach(predicate -> values.addAll(((Condition.In) predicate.condition()).values()));
        Condition in = Condition.in(values);
        merged.add(new Predicate(first.fieldId(), first.type(), negated ? in.negate() : in));
      }
    }
    return List.copyOf(merged);
  }

  interface Cases<R> {
    R and(List<Filter> parts);

    R or(List<Filter> parts);

    R predicate(Predicate predicate);
  }

  /**
   * A condition on a field that is not repeated. The field is null where a struct around it is.
   *
   * @param type the type of the condition's values, to which older files' values are promoted
   */
  record Predicate(int fieldId, Type type, Condition condition) implements Filter {
    public Predicate(Field field, Condition condition) {
      this(field.id(), field.type(), condition);
    }

    @Override
    public <R> R fold(Cases<R> cases) {
      return cases.predicate(this);
    }

    @Override
    public Match match(Function<Predicate, Match> verdicts) {
      return verdicts.apply(this);
    }

    @Override
    public Stream<Predicate> predicates() {
      return Stream.of(this);
    }

    @Override
    public Filter rewrite(Function<Predicate, Filter> replacement) {
      return replacement.apply(this);
    }
  }

  record And(List<Filter> parts) implements Filter {
    @Override
    public <R> R fold(Cases<R> cases) {
      return cases.and(parts);
    }

    @Override
    public Match match(Function<Predicate, Match> verdicts) {
      Match match = Match.ALL;
      for (int i = 0; i < parts.size() && match != Match.NONE; i++) {
        match = match.and(parts.get(i).match(verdicts));
      }
      return match;
    }

    @Override
    public Stream<Predicate> predicates() {
      return parts.stream().flatMap(Filter::predicates);
    }

    @Override
    public Filter rewrite(Function<Predicate, Filter> replacement) {
      return and(parts.stream().map(part -> part.rewrite(replacement)).toList());
    }
  }

  record Or(List<Filter> parts) implements Filter {
    @Override
    public <R> R fold(Cases<R> cases) {
      return cases.or(parts);
    }

    @Override
    public Match match(Function<Predicate, Match> verdicts) {
      Match match = Match.NONE;
      for (int i = 0; i < parts.size() && match != Match.ALL; i++) {
        match = match.or(parts.get(i).match(verdicts));
      }
      return match;
    }

    @Override
    public Stream<Predicate> predicates() {
      return parts.stream().flatMap(Filter::predicates);
    }

    @Override
    public Filter rewrite(Function<Predicate, Filter> replacement) {
      return or(parts.stream().map(part -> part.rewrite(replacement)).toList());
    }
  }
}
