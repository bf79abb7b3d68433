package io.serac.spark.compat;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;

/** Reads spatial values from rows. Spark 4.1 has a getter for each kind, and 4.2 one for both. */
public final class SpatialBytes {
  public static final SpatialBytes GEOMETRY = new SpatialBytes("getGeometry");
  public static final SpatialBytes GEOGRAPHY = new SpatialBytes("getGeography");

  private final Method getter;
  private final Method getBytes;

  private SpatialBytes(String ownGetter) {
    Class<?> rows = SpecializedGetters.class;
    getter = method(rows, ownGetter).or(() -> method(rows, "getBinaryView")).orElseThrow();
    getBytes = method(getter.getReturnType(), "getBytes").orElseThrow();
  }

  public byte[] of(SpecializedGetters source, int index) {
    try {
      return (byte[]) getBytes.invoke(getter.invoke(source, index));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This version of Spark holds spatial values in another way", e);
    }
  }

  private static Optional<Method> method(Class<?> owner, String name) {
    return Stream.of(owner.getMethods()).filter(each -> each.getName().equals(name)).findFirst();
  }
}
