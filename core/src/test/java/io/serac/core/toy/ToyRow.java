package io.serac.core.toy;

import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Partition;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A row of the toy table, which is partitioned by tens of its key.
 *
 * @param tag names the row for life, through any update. Keys may repeat.
 */
public record ToyRow(String tag, int key, @Nullable Long value) {
  public static final int PARTITION_WIDTH = 10;
  public static final Field KEY = Field.required(2, "key", Type.Simple.INT);
  public static final Field VALUE = Field.optional(3, "value", Type.Simple.LONG);
  static final Type.Struct COLUMNS =
      Type.Struct.of(Field.required(1, "tag", Type.Simple.STRING), KEY, VALUE);

  /** The row that the named statement inserts for a key. */
  public static ToyRow inserted(String statement, int key) {
    return new ToyRow(statement + "." + key, key, 0L);
  }

  /** The value depends on the old one, so that a lost update shows. */
  ToyRow updated(String statement, int newKey) {
    return new ToyRow(tag, newKey, (long) Objects.hash(value, statement));
  }

  public static Partition partitionOf(int key) {
    return Partition.of(0, key - key % PARTITION_WIDTH);
  }

  public static Filter keyIn(Collection<Integer> keys) {
    return new Filter.Predicate(KEY, Condition.in(keys));
  }
}
