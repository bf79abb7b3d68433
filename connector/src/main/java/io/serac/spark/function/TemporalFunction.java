package io.serac.spark.function;

import io.serac.core.transform.Temporal;
import io.serac.core.type.Type;
import io.serac.spark.convert.SparkTypes;
import org.apache.spark.sql.types.DataType;

/** {@code years(value)} and its kin. Each has a class, since Spark calls a static method. */
public sealed interface TemporalFunction extends TransformFunction<Integer> {
  Temporal unit();

  @Override
  default String name() {
    return unit() + "s";
  }

  @Override
  default DataType[] inputTypes() {
    return new DataType[] {source()};
  }

  @Override
  default DataType resultType() {
    return SparkTypes.toSpark(unit().resultType(Type.Simple.TIMESTAMP));
  }

  record Years(DataType source) implements TemporalFunction {
    public static int invoke(int day) {
      return Temporal.YEAR.ofDay(day);
    }

    public static int invoke(long micros) {
      return Temporal.YEAR.ofMicros(micros);
    }

    @Override
    public Temporal unit() {
      return Temporal.YEAR;
    }
  }

  record Months(DataType source) implements TemporalFunction {
    public static int invoke(int day) {
      return Temporal.MONTH.ofDay(day);
    }

    public static int invoke(long micros) {
      return Temporal.MONTH.ofMicros(micros);
    }

    @Override
    public Temporal unit() {
      return Temporal.MONTH;
    }
  }

  record Days(DataType source) implements TemporalFunction {
    public static int invoke(int day) {
      return Temporal.DAY.ofDay(day);
    }

    public static int invoke(long micros) {
      return Temporal.DAY.ofMicros(micros);
    }

    @Override
    public Temporal unit() {
      return Temporal.DAY;
    }
  }

  record Hours(DataType source) implements TemporalFunction {
    public static int invoke(long micros) {
      return Temporal.HOUR.ofMicros(micros);
    }

    @Override
    public Temporal unit() {
      return Temporal.HOUR;
    }
  }
}
