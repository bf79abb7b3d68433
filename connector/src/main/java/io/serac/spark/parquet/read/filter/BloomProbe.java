package io.serac.spark.parquet.read.filter;

import com.google.common.base.Suppliers;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter.Predicate;
import io.serac.core.filter.Match;
import io.serac.core.filter.ValueRange;
import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import io.serac.spark.parquet.read.file.FileField;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.io.api.Binary;

/**
 * Asks a chunk's bloom filter, which knows values by their stored bytes, about a table's values.
 */
final class BloomProbe {
  /** Among more values than this, a false positive is all but certain. */
  private static final int MAX_VALUES = 1000;

  /** Twice what 38 digits need. Padding a value to a damaged length could fill the heap. */
  private static final int MAX_DECIMAL_BYTES = 32;

  private final ChunkStatistics statistics;
  private final FileField leaf;
  private final Supplier<Optional<BloomFilter>> filter;

  BloomProbe(ChunkStatistics statistics) {
    this.statistics = statistics;
    this.leaf = statistics.chunk().leaf();
    this.filter = Suppliers.memoize(statistics.chunk()::readBloomFilter);
  }

  Match match(Predicate predicate) {
    if (!(predicate.condition() instanceof Condition.In in) || in.negated()) {
      return Match.MAYBE;
    }
    // NaN lies outside the bounds of a chunk that holds it.
    ValueRange range = statistics.whole();
    List<Object> values =
        range.mayHaveNaN() ? in.values() : in.between(range.lower(), range.upper());
    if (values.size() > MAX_VALUES || !isStoredAsIs(predicate.type())) {
      return Match.MAYBE;
    }
    boolean absent =
        filter.get().map(bloom -> values.stream().noneMatch(v -> mayHold(bloom, v))).orElse(false);
    return absent ? Match.NONE : Match.MAYBE;
  }

  /** Whether a value tells its stored bytes. Other units, or any padding, would hash otherwise. */
  private boolean isStoredAsIs(Type type) {
    LogicalType annotation = leaf.annotation();
    return switch (leaf.element().getType()) {
      case BOOLEAN, INT96 -> false;
      case INT32 -> type.kind() != Type.Kind.TIMESTAMP;
      case INT64 ->
          !annotation.isSetTIMESTAMP() || annotation.getTIMESTAMP().getUnit().isSetMICROS();
      case BYTE_ARRAY -> !annotation.isSetDECIMAL();
      case FIXED_LEN_BYTE_ARRAY ->
          !annotation.isSetDECIMAL() || leaf.element().getType_length() <= MAX_DECIMAL_BYTES;
      case FLOAT, DOUBLE -> true;
    };
  }

  private boolean mayHold(BloomFilter bloom, Object value) {
    if (value instanceof Bytes bytes) {
      return bloom.findHash(bloom.hash(Binary.fromConstantByteArray(bytes.array())));
    }
    Number number = value instanceof BigDecimal decimal ? decimal.unscaledValue() : (Number) value;
    if ((value instanceof Float || value instanceof Double)
        && (number.doubleValue() == 0 || Values.isNaN(value))) {
      // Equal values of these two have several bit patterns.
      return true;
    }
    return bloom.findHash(
        switch (leaf.element().getType()) {
          case INT32 -> bloom.hash(number.intValue());
          case INT64 -> bloom.hash(number.longValue());
          case FLOAT -> bloom.hash(number.floatValue());
          case DOUBLE -> bloom.hash(number.doubleValue());
          default -> bloom.hash(Binary.fromConstantByteArray(fixedDigits((BigInteger) number)));
        });
  }

  private byte[] fixedDigits(BigInteger digits) {
    byte[] bytes = new byte[leaf.element().getType_length()];
    for (int i = 0; i < bytes.length; i++) {
      bytes[bytes.length - 1 - i] = digits.shiftRight(8 * i).byteValue();
    }
    return bytes;
  }
}
