package io.serac.spark.function;

import com.google.common.collect.Maps;
import io.serac.core.transform.Bucket;
import io.serac.core.transform.Temporal;
import io.serac.core.transform.Transform;
import io.serac.core.transform.Truncate;
import io.serac.core.type.Type;
import io.serac.spark.convert.TableTypes;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.functions.BoundFunction;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** The functions that every Serac catalog has. */
public final class SystemFunctions {
  private static final Map<String, UnboundFunction> BY_NAME =
      Maps.uniqueIndex(
          List.of(
              new Unbound(
                  "bucket",
                  "bucket(n, value) - The value's bucket, from 0 to n - 1.",
                  true,
                  new Bucket(1),
                  BucketFunction::new),
              new Unbound(
                  "truncate",
                  "truncate(n, value) - A number rounded down to a multiple of n, or the first n"
                      + " characters or bytes.",
                  true,
                  new Truncate(1),
                  TruncateFunction::new),
              temporal(Temporal.YEAR, TemporalFunction.Years::new),
              temporal(Temporal.MONTH, TemporalFunction.Months::new),
              temporal(Temporal.DAY, TemporalFunction.Days::new),
              temporal(Temporal.HOUR, TemporalFunction.Hours::new)),
          UnboundFunction::name);

  private SystemFunctions() {}

  /** Users write {@code system}; Spark itself looks in the root for a table's transforms. */
  public static boolean areIn(String[] namespace) {
    return namespace.length == 0
        || (namespace.length == 1 && namespace[0].equalsIgnoreCase("system"));
  }

  public static Set<String> names() {
    return BY_NAME.keySet();
  }

  public static Optional<UnboundFunction> find(Identifier name) {
    return areIn(name.namespace())
        ? Optional.ofNullable(BY_NAME.get(name.name().toLowerCase(Locale.ROOT)))
        : Optional.empty();
  }

  private static UnboundFunction temporal(Temporal unit, Function<DataType, BoundFunction> bind) {
    String description =
        unit == Temporal.DAY
            ? "days(value) - The date, in UTC."
            : unit + "s(value) - Whole " + unit + "s since 1970, in UTC.";
    return new Unbound(unit + "s", description, false, unit, bind);
  }

  /** A function that takes the types that its transform does, after a size if it is sized. */
  private record Unbound(
      String name,
      String description,
      boolean isSized,
      Transform transform,
      Function<DataType, BoundFunction> binder)
      implements UnboundFunction {
    @Override
    public BoundFunction bind(StructType arguments) {
      List<Optional<Type>> types =
          Stream.of(arguments.fields()).map(each -> TableTypes.primitive(each.dataType())).toList();
      if (types.size() != (isSized ? 2 : 1)
          || (isSized && !types.get(0).equals(Optional.of(Type.Simple.INT)))
          || types.get(types.size() - 1).filter(transform::accepts).isEmpty()) {
        // Spark turns exactly this exception into its own error, with the arguments' types.
        throw new UnsupportedOperationException("Usage: " + description);
      }
      return binder.apply(arguments.fields()[types.size() - 1].dataType());
    }
  }
}
