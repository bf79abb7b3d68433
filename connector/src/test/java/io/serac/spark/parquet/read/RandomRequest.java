package io.serac.spark.parquet.read;

import com.google.common.collect.Lists;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.filter.Filter.Predicate;
import io.serac.core.filter.Match;
import io.serac.core.metadata.Positions;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A random projection, filter and set of deletes for a file, and the rows that they should give.
 */
final class RandomRequest {
  private final RandomFile file;
  private final Random random;
  private final Type.Struct projection;
  private final Filter filter;
  private final Positions deleted = new Positions();

  RandomRequest(RandomFile file) {
    this.file = file;
    this.random = file.random;
    List<Field> columns = new ArrayList<>(prune(file.schema.struct()).fields());
    columns.add(random.nextInt(columns.size() + 1), ReservedFields.POSITION);
    projection = new Type.Struct(columns);
    filter = random.nextInt(5) == 0 ? Filter.allRows() : filter(0);
    double share = file.data.oneOf(List.of(0.0, 0.0, 0.01, 0.5, 0.97));
    int run = file.data.oneOf(List.of(1, 1, 90));
    for (int row = 0; row < file.rows.size(); row += run) {
      if (random.nextDouble() < share) {
        LongStream.range(row, row + run).forEach(deleted::add);
      }
    }
  }

  Query query() {
    return new Query(file.schema.struct())
        .select(projection)
        .where(filter)
        .without(deleted)
        .inBatchesOf(file.data.oneOf(List.of(1, 13, 100, 4096)));
  }

  List<Object> expected() {
    List<Object> rows = new ArrayList<>();
    for (int position = 0; position < file.rows.size(); position++) {
      Map<Integer, Object> row = new HashMap<>(file.rows.get(position));
      row.put(ReservedFields.POSITION.id(), (long) position);
      if (!deleted.contains(position) && filter.match(each -> test(each, row)) == Match.ALL) {
        rows.add(project(projection, row));
      }
    }
    return rows;
  }

  private Match test(Predicate predicate, Object row) {
    return predicate.condition().test(valueOf(predicate.fieldId(), row)) ? Match.ALL : Match.NONE;
  }

  private Object valueOf(int fieldId, Object row) {
    Object value = row;
    for (Field field : file.schema.pathTo(fieldId)) {
      value = value == null ? null : ((Map<?, ?>) value).get(field.id());
    }
    return value;
  }

  private Type prune(Type type) {
    List<Field> kept = new ArrayList<>();
    for (Field field : type.fields()) {
      if (type.kind() != Type.Kind.STRUCT || random.nextInt(4) > 0) {
        kept.add(field.withType(prune(field.type())));
      }
    }
    if (type.kind() == Type.Kind.STRUCT) {
      Collections.shuffle(kept, random);
    }
    return type.withFields(kept);
  }

  private static Object project(Type type, Object value) {
    List<Field> inner = type.fields();
    Map<Object, Object> map = new HashMap<>();
    if (value instanceof List<?> list) {
      return list.stream().map(element -> project(inner.get(0).type(), element)).toList();
    } else if (!(value instanceof Map<?, ?> entries)) {
      return value;
    } else if (type.kind() == Type.Kind.STRUCT) {
      inner.forEach(field -> map.put(field.id(), project(field.type(), entries.get(field.id()))));
    } else {
      entries.forEach((key, mapped) -> map.put(key, project(inner.get(1).type(), mapped)));
    }
    return map;
  }

  private Filter filter(int depth) {
    if (depth == 2 || random.nextInt(3) == 0) {
      List<Field> fields =
          file.schema.allFields().stream().filter(f -> !file.schema.isRepeated(f.id())).toList();
      Field field = file.data.oneOf(fields);
      Condition condition = condition(field);
      return new Predicate(field, random.nextInt(4) == 0 ? condition.negate() : condition);
    }
    boolean many = depth == 0 && random.nextInt(6) == 0;
    List<Filter> parts =
        Stream.generate(() -> filter(depth + 1)).limit(many ? 40 : 2 + random.nextInt(2)).toList();
    if (many) {
      return Filter.or(Lists.partition(parts, 2).stream().map(Filter::and).toList());
    }
    return random.nextBoolean() ? Filter.or(parts) : Filter.and(parts);
  }

  private Condition condition(Field field) {
    int choice = field.type().isNested() ? 0 : random.nextInt(7);
    if (choice == 0) {
      return new Condition.IsNull(random.nextBoolean());
    } else if (choice == 1 && field.type() == Type.Simple.STRING) {
      return new Condition.StartsWith(
          ((Bytes) literal(field)).firstBytes(random.nextInt(4)), false);
    } else if (choice < 4) {
      return new Condition.Compare(random.nextBoolean(), random.nextBoolean(), literal(field));
    }
    int count = file.data.oneOf(List.of(1, 1, 3, 50));
    return Condition.in(Stream.generate(() -> literal(field)).limit(count).toList());
  }

  /** Mostly a value that is in the file. */
  private Object literal(Field field) {
    Object present =
        file.rows.isEmpty() || random.nextInt(4) == 0
            ? null
            : valueOf(field.id(), file.data.oneOf(file.rows));
    return present != null ? present : file.data.leafValue(field, random.nextInt(2000));
  }

  @Override
  public String toString() {
    return projection + " where " + filter + " without " + deleted;
  }
}
