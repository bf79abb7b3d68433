package io.serac.spark.extensions.statement;

import com.google.common.collect.Lists;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.transform.Temporal;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.convert.SparkValues;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;
import scala.Some;

/**
 * One {@code name = value} of a PARTITION clause.
 *
 * @param value as a partition holds it
 */
record PartitionValue(PartitionField field, Field source, @Nullable Object value) {
  private static final LocalDateTime EPOCH = LocalDateTime.ofEpochSecond(0, 0, ZoneOffset.UTC);
  private static final String EPOCH_HOUR = Temporal.HOUR.describe(0);
  private static final DateTimeFormatter HOUR =
      DateTimeFormatter.ofPattern("uuuu-MM-dd-HH", Locale.ROOT);

  /** Reads a value of a present partition field, or else of a past one. */
  static PartitionValue of(TableMetadata table, String name, @Nullable String text) {
    Schema schema = table.schema();
    List<PartitionField> known =
        Stream.concat(Stream.of(table.spec()), table.specs().values().stream())
            .flatMap(spec -> spec.fields().stream())
            .filter(field -> !field.isDropped() && schema.find(field.sourceId()).isPresent())
            .toList();
    List<String> names = Lists.transform(known, field -> nameOf(field, schema));
    PartitionField field = known.get(names.indexOf(spelling(name, names)));
    Field source = schema.field(field.sourceId());
    return new PartitionValue(field, source, text == null ? null : parse(field, source, text));
  }

  private static String spelling(String typed, List<String> names) {
    List<String> alike = names.stream().filter(typed::equalsIgnoreCase).distinct().toList();
    if (alike.isEmpty()) {
      throw ErrorCode.INVALID_PARTITIONING.error(
          "The table has no partition field %s. Its partition fields are %s.",
          typed, names.stream().distinct().toList());
    } else if (alike.size() > 1 && !alike.contains(typed)) {
      throw ErrorCode.INVALID_PARTITIONING.error(
          "The partition fields %s differ from %s only in letter case. Spell it exactly.",
          alike, typed);
    }
    return alike.contains(typed) ? typed : alike.get(0);
  }

  /** A field that is a column as it stands goes by the column's present name. */
  static String nameOf(PartitionField field, Schema schema) {
    return field.isIdentity() && schema.find(field.sourceId()).isPresent()
        ? schema.nameOf(field.sourceId())
        : field.name();
  }

  private static Object parse(PartitionField field, Field source, String text) {
    if (field.transform() instanceof Temporal unit) {
      return ordinal(unit, text);
    }
    Type type = field.transform().resultType(source.type());
    Some<String> zone = new Some<>(SQLConf.get().sessionLocalTimeZone());
    Object value =
        SparkTypes.isMapped(type) && type.isOrdered()
            ? new Cast(
                    Literal.create(text, DataTypes.StringType),
                    SparkTypes.toSpark(type),
                    zone,
                    EvalMode.TRY())
                .eval(null)
            : null;
    if (value == null || isRounded(value, text)) {
      throw ErrorCode.INVALID_VALUE.error(
          "'%s' is not a value of the partition field %s, whose type is %s.",
          text, field.name(), type);
    }
    return SparkValues.fromSpark(type, value);
  }

  /** A rounded number would name another partition. */
  private static boolean isRounded(Object value, String text) {
    return value instanceof Decimal decimal
        && decimal.toJavaBigDecimal().compareTo(new BigDecimal(text.trim())) != 0;
  }

  private static int ordinal(Temporal unit, String text) {
    try {
      String padded = text + EPOCH_HOUR.substring(Math.min(text.length(), EPOCH_HOUR.length()));
      int ordinal = (int) chrono(unit).between(EPOCH, LocalDateTime.parse(padded, HOUR));
      if (unit.describe(ordinal).equals(text)) {
        return ordinal;
      }
    } catch (DateTimeException e) {
      throw notA(unit, text);
    }
    throw notA(unit, text);
  }

  private static SeracException notA(Temporal unit, String text) {
    return ErrorCode.INVALID_VALUE.error(
        "'%s' does not name one %s. Write it like '%s'.", text, unit, unit.describe(0));
  }

  private static ChronoUnit chrono(Temporal unit) {
    return ChronoUnit.valueOf(unit.name() + "S");
  }

  /** Whether a partition has this field, with this value. */
  boolean isIn(PartitionSpec spec, Partition partition) {
    Condition wanted = value == null ? Condition.isNull() : Condition.equalTo(value);
    return IntStream.range(0, spec.fields().size())
        .filter(i -> spec.fields().get(i).sourceIds().equals(field.sourceIds()))
        .filter(i -> spec.fields().get(i).transform().equals(field.transform()))
        .anyMatch(i -> wanted.test(partition.values().get(i)));
  }

  /** Passes exactly the rows that belong here, however their files are partitioned. */
  Filter rows() {
    if (value == null && field.transform().accepts(source.type())) {
      return new Filter.Predicate(source, Condition.isNull());
    } else if (value != null && field.isIdentity()) {
      return new Filter.Predicate(source, Condition.equalTo(value));
    } else if (value instanceof Integer ordinal && field.transform() instanceof Temporal unit) {
      return Filter.and(
          new Filter.Predicate(source, Condition.Compare.atLeast(start(unit, ordinal))),
          new Filter.Predicate(source, Condition.Compare.lessThan(start(unit, ordinal + 1))));
    }
    throw ErrorCode.UNSUPPORTED_FEATURE.error(
        "Cannot drop partitions by %s, which is neither a column nor a period of time. Use DELETE.",
        field.name());
  }

  private Object start(Temporal unit, int ordinal) {
    long seconds = EPOCH.plus(ordinal, chrono(unit)).toEpochSecond(ZoneOffset.UTC);
    return switch (source.type().kind()) {
      case DATE -> (Object) (int) TimeUnit.SECONDS.toDays(seconds);
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> TimeUnit.SECONDS.toNanos(seconds);
      default -> TimeUnit.SECONDS.toMicros(seconds);
    };
  }
}
