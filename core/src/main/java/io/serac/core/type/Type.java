package io.serac.core.type;

import static java.util.stream.Collectors.joining;

import io.serac.core.error.ErrorCode;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A type of the table format. Switch on {@link #kind()} to cover them all. */
public sealed interface Type extends Serializable {
  Kind kind();

  /** The fields directly inside: a struct's, a list's element, or a map's key and value. */
  default List<Field> fields() {
    return List.of();
  }

  /** This type with other {@link #fields()}. */
  default Type withFields(List<Field> fields) {
    return this;
  }

  default boolean isNested() {
    return kind() == Kind.STRUCT || kind() == Kind.LIST || kind() == Kind.MAP;
  }

  default boolean isFloatingPoint() {
    return kind() == Kind.FLOAT || kind() == Kind.DOUBLE;
  }

  /** Whether its values have an order, and so bounds. */
  default boolean isOrdered() {
    return switch (kind()) {
      case UNKNOWN, VARIANT, GEOMETRY, GEOGRAPHY, STRUCT, LIST, MAP -> false;
      default -> true;
    };
  }

  /** The first format version that has this type. */
  default int sinceVersion() {
    return switch (kind()) {
      case UNKNOWN, VARIANT, GEOMETRY, GEOGRAPHY, TIMESTAMP_NS, TIMESTAMPTZ_NS -> 3;
      default -> 1;
    };
  }

  /** Whether a column of this type may become {@code wider} with no file rewritten. */
  default boolean promotesTo(Type wider, int formatVersion) {
    if (this instanceof Decimal from && wider instanceof Decimal to) {
      return to.scale() == from.scale() && to.precision() >= from.precision();
    }
    return equals(wider)
        || switch (kind()) {
          case UNKNOWN -> true;
          case INT -> wider == Simple.LONG;
          case FLOAT -> wider == Simple.DOUBLE;
          case DATE ->
              formatVersion >= 3 && (wider == Simple.TIMESTAMP || wider == Simple.TIMESTAMP_NS);
          default -> false;
        };
  }

  enum Kind {
    UNKNOWN,
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMPTZ,
    TIMESTAMP_NS,
    TIMESTAMPTZ_NS,
    STRING,
    UUID,
    FIXED,
    BINARY,
    VARIANT,
    GEOMETRY,
    GEOGRAPHY,
    STRUCT,
    LIST,
    MAP
  }

  /** The types without parameters. Every type but the nested ones prints as the spec spells it. */
  enum Simple implements Type {
    UNKNOWN,
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMPTZ,
    TIMESTAMP_NS,
    TIMESTAMPTZ_NS,
    STRING,
    UUID,
    BINARY,
    VARIANT;

    private final Kind kind = Kind.valueOf(name());

    @Override
    public Kind kind() {
      return kind;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  record Decimal(int precision, int scale) implements Type {
    public Decimal {
      if (precision < 1 || precision > 38) {
        throw ErrorCode.UNSUPPORTED_TYPE.error("A decimal has 1 to 38 digits, not %d.", precision);
      }
    }

    /** The fewest bytes that hold any value in two's complement. */
    public int byteWidth() {
      return BigInteger.TEN.pow(precision).subtract(BigInteger.ONE).bitLength() / 8 + 1;
    }

    @Override
    public Kind kind() {
      return Kind.DECIMAL;
    }

    @Override
    public String toString() {
      return "decimal(" + precision + ", " + scale + ")";
    }
  }

  record Fixed(int length) implements Type {
    @Override
    public Kind kind() {
      return Kind.FIXED;
    }

    @Override
    public String toString() {
      return "fixed[" + length + "]";
    }
  }

  record Geometry(String crs) implements Type {
    public static final String DEFAULT_CRS = "OGC:CRS84";

    @Override
    public Kind kind() {
      return Kind.GEOMETRY;
    }

    @Override
    public String toString() {
      return "geometry(" + crs + ")";
    }
  }

  record Geography(String crs, String algorithm) implements Type {
    public static final String DEFAULT_ALGORITHM = "spherical";

    @Override
    public Kind kind() {
      return Kind.GEOGRAPHY;
    }

    @Override
    public String toString() {
      return "geography(" + crs + ", " + algorithm + ")";
    }
  }

  record Struct(List<Field> fields) implements Type {
    public Struct {
      fields = List.copyOf(fields);
    }

    public static Struct of(Field... fields) {
      return new Struct(List.of(fields));
    }

    public Struct plus(Field... more) {
      return new Struct(Stream.concat(fields.stream(), Stream.of(more)).toList());
    }

    @Override
    public Kind kind() {
      return Kind.STRUCT;
    }

    @Override
    public Struct withFields(List<Field> others) {
      return new Struct(others);
    }

    @Override
    public String toString() {
      return fields.stream()
          .map(field -> field.name() + ": " + field.type())
          .collect(joining(", ", "struct<", ">"));
    }
  }

  /** A list. Its field is named {@code element}. */
  record ListOf(Field element) implements Type {
    public ListOf(int elementId, Type element, boolean required) {
      this(new Field(elementId, "element", element, required));
    }

    @Override
    public Kind kind() {
      return Kind.LIST;
    }

    @Override
    public List<Field> fields() {
      return List.of(element);
    }

    @Override
    public ListOf withFields(List<Field> fields) {
      return new ListOf(fields.get(0));
    }

    @Override
    public String toString() {
      return "list<" + element.type() + ">";
    }
  }

  /** A map. Its fields are named {@code key} and {@code value}. */
  record MapOf(Field key, Field value) implements Type {
    public MapOf(int keyId, Type key, int valueId, Type value, boolean valueRequired) {
      this(Field.required(keyId, "key", key), new Field(valueId, "value", value, valueRequired));
    }

    @Override
    public Kind kind() {
      return Kind.MAP;
    }

    @Override
    public List<Field> fields() {
      return List.of(key, value);
    }

    @Override
    public MapOf withFields(List<Field> fields) {
      return new MapOf(fields.get(0), fields.get(1));
    }

    @Override
    public String toString() {
      return "map<" + key.type() + ", " + value.type() + ">";
    }
  }
}
