package io.serac.spark.function;

import com.google.common.math.IntMath;
import io.serac.core.transform.Bucket;
import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.convert.TableTypes;
import java.io.Serializable;
import org.apache.spark.sql.connector.catalog.functions.Reducer;
import org.apache.spark.sql.connector.catalog.functions.ReducibleFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** {@code bucket(n, value)}. */
public record BucketFunction(DataType source)
    implements TransformFunction<Integer>, ReducibleFunction<Integer, Integer> {
  public BucketFunction {
    source = SparkTypes.toSpark(TableTypes.fromSpark("value", source));
  }

  public static int invoke(int count, int value) {
    return new Bucket(count).apply(Type.Simple.INT, value);
  }

  public static int invoke(int count, long value) {
    return new Bucket(count).apply(Type.Simple.LONG, value);
  }

  public static @Nullable Integer invoke(int count, @Nullable UTF8String value) {
    return value == null ? null : invoke(count, value.getBytes());
  }

  public static @Nullable Integer invoke(int count, byte @Nullable [] value) {
    return value == null ? null : new Bucket(count).apply(Type.Simple.BINARY, Bytes.wrap(value));
  }

  public static @Nullable Integer invoke(int count, @Nullable Decimal value) {
    return value == null ? null : invoke(count, Values.encode(value.toJavaBigDecimal()).array());
  }

  @Override
  public String name() {
    return "bucket";
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[] {DataTypes.IntegerType, source};
  }

  @Override
  public DataType resultType() {
    return DataTypes.IntegerType;
  }

  /** Tables with different counts join without a shuffle, in as many buckets as divide both. */
  @Override
  public @Nullable Reducer<Integer, Integer> reducer(
      int count, ReducibleFunction<?, ?> other, int otherCount) {
    int shared = IntMath.gcd(count, otherCount);
    return equals(other) && shared > 1 && shared < count ? new Fewer(shared) : null;
  }

  @Override
  public @Nullable Reducer<Integer, Integer> reducer(ReducibleFunction<?, ?> other) {
    return null;
  }

  public record Fewer(int count) implements Reducer<Integer, Integer>, Serializable {
    @Override
    public @Nullable Integer reduce(@Nullable Integer bucket) {
      return bucket == null ? null : bucket % count;
    }

    /** Part of {@link Reducer} from Spark 4.2 on. */
    public DataType resultType() {
      return DataTypes.IntegerType;
    }
  }
}
