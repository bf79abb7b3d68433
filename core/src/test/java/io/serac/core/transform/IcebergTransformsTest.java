package io.serac.core.transform;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.toy.EdgyValues;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.nio.ByteBuffer;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A partition that differs from Iceberg's would hide rows from its readers, or theirs from ours.
 */
class IcebergTransformsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "identity",
        "bucket[7]",
        "bucket[2147483647]",
        "truncate[1]",
        "truncate[3]",
        "truncate[10]",
        "year",
        "month",
        "day",
        "hour"
      })
  void givesWhatIcebergGives(String name) {
    Transform ours = Transform.parse(name);
    var theirs = Transforms.fromString(name);
    EdgyValues random = new EdgyValues(name.hashCode());
    for (Type type : EdgyValues.TYPES) {
      var source = Types.fromPrimitiveString(type.toString());
      assertThat(ours.accepts(type)).as("accepts %s", type).isEqualTo(theirs.canTransform(source));
      for (int i = 0; i < 500 && ours.accepts(type); i++) {
        Object value = random.of(type);
        if (ours == Temporal.HOUR && isPastAnIntOfHours(type, (Long) value)) {
          continue;
        }
        ByteBuffer encoded = ByteBuffer.wrap(Values.encode(value).array());
        Object result = theirs.bind(source).apply(Conversions.fromByteBuffer(source, encoded));
        ByteBuffer expected = Conversions.toByteBuffer(theirs.getResultType(source), result);
        assertThat(ByteBuffer.wrap(Values.encode(ours.apply(type, value)).array()))
            .as("%s of the %s %s, for which Iceberg has %s", name, type, value, result)
            .isEqualTo(expected);
      }
    }
  }

  /** There Iceberg wraps around, and we saturate. */
  private static boolean isPastAnIntOfHours(Type type, long value) {
    long hours = value / (Values.MICROS_PER_DAY / 24);
    return type.sinceVersion() < 3 && hours != (int) hours;
  }
}
