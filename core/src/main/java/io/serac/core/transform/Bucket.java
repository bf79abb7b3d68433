package io.serac.core.transform;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.serac.core.error.ErrorCode;
import io.serac.core.type.Type;
import io.serac.core.type.Values;

/** Spreads values over a fixed number of buckets by their Murmur3 hash. */
public record Bucket(int count) implements Transform {
  private static final HashFunction MURMUR3 = Hashing.murmur3_32_fixed();

  public Bucket {
    if (count < 1) {
      throw ErrorCode.INVALID_PARTITIONING.error("bucket needs at least 1 bucket, not %d.", count);
    }
  }

  @Override
  public boolean accepts(Type source) {
    return source.isOrdered() && !source.isFloatingPoint() && source != Type.Simple.BOOLEAN;
  }

  @Override
  public Type resultType(Type source) {
    return Type.Simple.INT;
  }

  @Override
  public Integer apply(Type source, Object value) {
    return (hash(source, value) & Integer.MAX_VALUE) % count;
  }

  static int hash(Type source, Object value) {
    return switch (source.kind()) {
      case INT, DATE, LONG, TIME, TIMESTAMP, TIMESTAMPTZ ->
          MURMUR3.hashLong(((Number) value).longValue()).asInt();
      case TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          MURMUR3.hashLong(Math.floorDiv((Long) value, 1000)).asInt();
      default -> MURMUR3.hashBytes(Values.encode(value).array()).asInt();
    };
  }

  @Override
  public <R> R fold(Cases<R> cases) {
    return cases.bucket(this);
  }

  @Override
  public String fieldName(String column) {
    return column + "_bucket";
  }

  @Override
  public String toString() {
    return "bucket[" + count + "]";
  }
}
