package io.serac.core.transform;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.type.Type;
import java.io.Serializable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Derives a partition value or sort key from a column. Prints as the spec spells it. */
public sealed interface Transform extends Serializable
    permits Transform.Identity,
        Transform.AlwaysNull,
        Transform.Unknown,
        Bucket,
        Truncate,
        Temporal {

  boolean accepts(Type source);

  Type resultType(Type source);

  /** Transforms a value of a type that this {@link #accepts}. */
  @Nullable Object apply(Type source, Object value);

  <R> R fold(Cases<R> cases);

  /** The name that a partition field on {@code column} gets unless the user gives one. */
  String fieldName(String column);

  /** Reads the spec's spelling. Any other gives an {@link Unknown} transform, as readers must. */
  static Transform parse(String text) {
    String name = text.toLowerCase(Locale.ROOT);
    Matcher sized = Pattern.compile("(bucket|truncate)\\[\\s*([1-9]\\d{0,9})\\s*]").matcher(name);
    if (sized.matches() && Long.parseLong(sized.group(2)) <= Integer.MAX_VALUE) {
      int size = Integer.parseInt(sized.group(2));
      return sized.group(1).equals("bucket") ? new Bucket(size) : new Truncate(size);
    }
    return switch (name) {
      case "identity" -> new Identity();
      case "void" -> new AlwaysNull();
      case "year" -> Temporal.YEAR;
      case "month" -> Temporal.MONTH;
      case "day" -> Temporal.DAY;
      case "hour" -> Temporal.HOUR;
      default -> new Unknown(text);
    };
  }

  interface Cases<R> {
    R identity();

    R bucket(Bucket bucket);

    R truncate(Truncate truncate);

    R temporal(Temporal unit);

    R alwaysNull();

    R unknown(Unknown unknown);
  }

  record Identity() implements Transform {
    @Override
    public boolean accepts(Type source) {
      return source.isOrdered();
    }

    @Override
    public Type resultType(Type source) {
      return source;
    }

    @Override
    public Object apply(Type source, Object value) {
      return value;
    }

    @Override
    public <R> R fold(Cases<R> cases) {
      return cases.identity();
    }

    @Override
    public String fieldName(String column) {
      return column;
    }

    @Override
    public String toString() {
      return "identity";
    }
  }

  /** The spec's {@code void}, which stands in for a dropped partition field in format 1. */
  record AlwaysNull() implements Transform {
    @Override
    public boolean accepts(Type source) {
      return true;
    }

    @Override
    public Type resultType(Type source) {
      return source.isOrdered() ? source : Type.Simple.INT;
    }

    @Override
    public @Nullable Object apply(Type source, Object value) {
      return null;
    }

    @Override
    public <R> R fold(Cases<R> cases) {
      return cases.alwaysNull();
    }

    @Override
    public String fieldName(String column) {
      return column + "_null";
    }

    @Override
    public String toString() {
      return "void";
    }
  }

  /** Another engine's transform. Reads ignore it, and writes are refused. */
  record Unknown(String name) implements Transform {
    @Override
    public boolean accepts(Type source) {
      return false;
    }

    /** The real type is known only to the manifests that hold the values. */
    @Override
    public Type resultType(Type source) {
      return Type.Simple.UNKNOWN;
    }

    @Override
    public Object apply(Type source, Object value) {
      throw refusal();
    }

    public SeracException refusal() {
      return ErrorCode.UNKNOWN_TRANSFORM.error(
          "Serac cannot write under the transform %s, which it does not know. Write with the"
              + " engine that added it, or remove it from the table.",
          name);
    }

    @Override
    public <R> R fold(Cases<R> cases) {
      return cases.unknown(this);
    }

    @Override
    public String fieldName(String column) {
      return column + "_" + name;
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
