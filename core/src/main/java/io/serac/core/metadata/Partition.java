package io.serac.core.metadata;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The partition of a file: a value, or null, for each field of one spec. */
public record Partition(int specId, List<@Nullable Object> values) implements Serializable {
  public static Partition of(int specId, @Nullable Object... values) {
    return new Partition(specId, Arrays.asList(values));
  }
}
