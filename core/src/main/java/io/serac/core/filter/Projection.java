package io.serac.core.filter;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import com.google.common.math.LongMath;
import io.serac.core.filter.Condition.Compare;
import io.serac.core.filter.Condition.In;
import io.serac.core.filter.Condition.IsNull;
import io.serac.core.filter.Condition.StartsWith;
import io.serac.core.filter.Filter.Predicate;
import io.serac.core.transform.Bucket;
import io.serac.core.transform.Temporal;
import io.serac.core.transform.Transform;
import io.serac.core.transform.Truncate;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Carries a condition on a column over to a partition field that is derived from it. */
public final class Projection implements Transform.Cases<Filter> {
  private final Type source;
  private final Condition condition;
  private final Field target;

  private Projection(Type source, Condition condition, Field target) {
    this.source = source;
    this.condition = condition;
    this.target = target;
  }

  /** A filter on {@code target} that passes the partition of every value that passes. */
  public static Filter inclusive(
      Type source, Condition condition, Transform transform, Field target) {
    return transform.accepts(source)
        ? transform.fold(new Projection(source, condition, target))
        : Filter.allRows();
  }

  @Override
  public Filter identity() {
    return where(condition);
  }

  @Override
  public Filter bucket(Bucket bucket) {
    return through(bucket, false);
  }

  @Override
  public Filter temporal(Temporal unit) {
    return through(unit, true);
  }

  @Override
  public Filter truncate(Truncate truncate) {
    List<Filter> parts = new ArrayList<>(List.of(through(truncate, true)));
    if (source == Type.Simple.LONG) {
      parts.add(wrapped(truncate, Long.MIN_VALUE));
    }
    // A long column may have been an int when a file was written.
    if (source == Type.Simple.INT || source == Type.Simple.LONG) {
      parts.add(wrapped(truncate, Integer.MIN_VALUE));
    }
    return Filter.or(parts);
  }

  @Override
  public Filter alwaysNull() {
    return Filter.allRows();
  }

  @Override
  public Filter unknown(Transform.Unknown unknown) {
    return Filter.allRows();
  }

  /** The partition that a type's lowest values wrap around to, if one of them might pass. */
  private Filter wrapped(Truncate truncate, Number lowest) {
    long highest = lowest.longValue() + truncate.width() - 1;
    Object upper = source == Type.Simple.INT ? (Object) (int) highest : (Object) highest;
    Object partition = Values.promote(truncate.apply(source, lowest), source);
    boolean wraps = Math.floorMod(lowest.longValue(), truncate.width()) != 0;
    return wraps && condition.possibleBetween(Values.promote(lowest, source), upper)
        ? where(Condition.equalTo(partition))
        : Filter.noRows();
  }

  private Filter through(Transform transform, boolean keepsOrder) {
    UnaryOperator<Object> apply = value -> requireNonNull(transform.apply(source, value));
    Condition anyValue = Condition.notNull();
    return where(
        condition.fold(
            new Condition.Cases<Condition>() {
              @Override
              public Condition isNull(IsNull isNull) {
                return isNull;
              }

              @Override
              public Condition compare(Compare compare) {
                if (!keepsOrder) {
                  return anyValue;
                }
                Object limit = nearestPassing(compare);
                Object partition = apply.apply(limit);
                boolean wraps =
                    transform instanceof Truncate && Values.compare(partition, limit) > 0;
                return wraps ? anyValue : new Compare(compare.below(), true, partition);
              }

              @Override
              public Condition in(In in) {
                return in.negated()
                    ? anyValue
                    : Condition.in(Lists.transform(in.values(), apply::apply));
              }

              @Override
              public Condition startsWith(StartsWith startsWith) {
                if (!keepsOrder) {
                  return anyValue;
                }
                Object cut = apply.apply(startsWith.prefix());
                if (cut.equals(startsWith.prefix())) {
                  return startsWith;
                }
                return startsWith.negated() ? anyValue : Condition.equalTo(cut);
              }
            }));
  }

  /** Steps inside an exclusive limit, so that {@code ts < midnight} leaves the new day out. */
  private static Object nearestPassing(Compare compare) {
    Object limit = compare.limit();
    int step = compare.inclusive() ? 0 : compare.below() ? -1 : 1;
    if (limit instanceof Integer number) {
      return IntMath.saturatedAdd(number, step);
    } else if (limit instanceof Long number) {
      return LongMath.saturatedAdd(number, step);
    } else if (limit instanceof BigDecimal number) {
      return number.add(BigDecimal.valueOf(step, number.scale()));
    }
    return limit;
  }

  private Filter where(Condition projected) {
    return new Predicate(target, projected);
  }
}
