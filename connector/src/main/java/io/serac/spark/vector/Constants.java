package io.serac.spark.vector;

import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Vectors that hold one value in every row, however many rows there are. */
public final class Constants {
  private Constants() {}

  /** The value is in {@link Values}' form. */
  public static ValueVector vector(Type type, @Nullable Object value) {
    ValueVector vector = of(type, Collections.singletonList(value));
    vector.repeatFirstRow();
    return vector;
  }

  private static ValueVector of(Type type, List<? extends @Nullable Object> values) {
    List<Field> fields = type.fields();
    List<List<@Nullable Object>> inner = new ArrayList<>();
    fields.forEach(field -> inner.add(new ArrayList<>()));
    long[] slots = new long[values.size()];
    boolean[] nulls = new boolean[values.size()];
    int nullCount = 0;
    ByteHeap heap = new ByteHeap();
    for (int row = 0; row < slots.length; row++) {
      Object value = values.get(row);
      nulls[row] = value == null;
      nullCount += value == null ? 1 : 0;
      if (type.kind() == Type.Kind.STRUCT) {
        for (int i = 0; i < fields.size(); i++) {
          inner.get(i).add(fieldOf(value, fields.get(i)));
        }
      } else if (value != null) {
        slots[row] = type.isNested() ? addEntries(value, inner) : Slots.of(type, value, heap);
      }
    }
    List<ValueVector> children = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      children.add(of(fields.get(i).type(), inner.get(i)));
    }
    ValueVector vector = new ValueVector(type, children);
    vector.setSlots(slots);
    vector.setHeap(heap.bytes());
    vector.setNulls(nulls, nullCount);
    return vector;
  }

  /** One field of a struct's value. A field that the value leaves out takes its own default. */
  public static @Nullable Object fieldOf(@Nullable Object struct, Field field) {
    if (!(struct instanceof Map<?, ?> byId)) {
      return null;
    }
    return byId.containsKey(field.id()) ? byId.get(field.id()) : field.initialDefault();
  }

  private static long addEntries(Object listOrMap, List<List<@Nullable Object>> inner) {
    int offset = inner.get(0).size();
    if (listOrMap instanceof Map<?, ?> map) {
      inner.get(0).addAll(map.keySet());
      inner.get(1).addAll(map.values());
    } else {
      inner.get(0).addAll((List<?>) listOrMap);
    }
    return Slots.span(offset, inner.get(0).size() - offset);
  }
}
