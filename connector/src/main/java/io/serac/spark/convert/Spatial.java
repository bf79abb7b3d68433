package io.serac.spark.convert;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.serac.core.type.Type;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.GeographyType;
import org.apache.spark.sql.types.GeometryType;

/** Geometry and geography. Files hold plain WKB; in Spark's rows its system's id comes first. */
public final class Spatial {
  public static final int HEADER_SIZE = Integer.BYTES;

  private Spatial() {}

  public static boolean isSpatial(Type type) {
    return type.kind() == Type.Kind.GEOMETRY || type.kind() == Type.Kind.GEOGRAPHY;
  }

  /** Empty if Spark does not know the reference system or the algorithm. */
  static Optional<DataType> toSpark(Type type) {
    try {
      return Optional.of(
          type instanceof Type.Geography geography
              ? GeographyType.apply(geography.crs(), geography.algorithm().toUpperCase(Locale.ROOT))
              : GeometryType.apply(((Type.Geometry) type).crs()));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** Empty for any other type, and for one that mixes reference systems. */
  static Optional<Type> fromSpark(DataType type) {
    if (type instanceof GeometryType geometry && !geometry.isMixedSrid()) {
      return Optional.of(new Type.Geometry(geometry.crs()));
    }
    return type instanceof GeographyType geography && !geography.isMixedSrid()
        ? Optional.of(
            new Type.Geography(
                geography.crs(), geography.algorithm().toString().toLowerCase(Locale.ROOT)))
        : Optional.empty();
  }

  /** What precedes each value of a type that Spark knows. */
  public static byte[] header(Type type) {
    DataType mapped = toSpark(type).orElseThrow();
    int srid =
        mapped instanceof GeometryType geometry ? geometry.srid() : ((GeographyType) mapped).srid();
    return ByteBuffer.allocate(HEADER_SIZE).order(LITTLE_ENDIAN).putInt(srid).array();
  }
}
