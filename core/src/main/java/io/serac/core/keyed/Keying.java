package io.serac.core.keyed;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.Option;
import io.serac.core.option.UpsertProperties;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a keyed table tells its rows apart, and which version of a row wins.
 *
 * @param key the identifier fields, in the order of their ids
 */
public record Keying(
    List<Field> key,
    @Nullable Field order,
    @Nullable Field deleteFlag,
    boolean partial,
    long rememberMillis)
    implements Serializable {

  public static boolean isKeyed(TableMetadata table) {
    return UpsertProperties.ENABLED.from(table.properties());
  }

  /** Reads a keyed table's settings, or says which of them cannot work. */
  public static Keying of(Schema schema, Map<String, String> properties) {
    if (schema.identifierIds().isEmpty()) {
      throw ErrorCode.INVALID_SCHEMA.error(
          "%s needs a key. Declare a PRIMARY KEY or, in CREATE TABLE AS, the property identifier-fields.",
          UpsertProperties.ENABLED.key());
    }
    return new Keying(
        keyOf(schema),
        column(
            schema, properties, UpsertProperties.ORDER_BY, Type::isOrdered, "a type with an order"),
        column(
            schema,
            properties,
            UpsertProperties.DELETE_COLUMN,
            Type.Simple.BOOLEAN::equals,
            "BOOLEAN"),
        UpsertProperties.MERGE.from(properties) == UpsertProperties.Merge.PARTIAL,
        UpsertProperties.REMEMBER_DELETES.from(properties));
  }

  public static List<Field> keyOf(Schema schema) {
    return schema.identifierIds().stream().sorted().map(schema::field).toList();
  }

  /** The field of a dotted name. An exact spelling wins over one in other case or in backquotes. */
  public static Optional<Field> named(Schema schema, String name) {
    String bare = name.strip().replace("`", "");
    List<Field> alike =
        schema.allFields().stream()
            .filter(field -> schema.nameOf(field.id()).equalsIgnoreCase(bare))
            .toList();
    return schema.allFields().stream()
        .filter(field -> schema.nameOf(field.id()).equals(name))
        .findFirst()
        .or(() -> alike.stream().filter(only -> alike.size() == 1).findFirst());
  }

  private static @Nullable Field column(
      Schema schema,
      Map<String, String> properties,
      Option<String> option,
      Predicate<Type> fits,
      String expected) {
    String name = option.find(properties).orElse(null);
    if (name == null) {
      return null;
    }
    Field field =
        named(schema, name)
            .orElseThrow(
                () ->
                    ErrorCode.COLUMN_NOT_FOUND.error(
                        "%s is '%s', which would name none of the columns %s. Name one, or unset it.",
                        option.key(), name, Lists.transform(schema.columns(), Field::name)));
    if (!fits.test(field.type()) || schema.isRepeated(field.id())) {
      throw ErrorCode.INVALID_OPTION.error(
          "%s is '%s', of type %s. Name a column of %s, outside any list or map.",
          option.key(), name, field.type(), expected);
    }
    return field;
  }

  /** With no order, no update is older than a delete. */
  public boolean remembersDeletes() {
    return order != null && deleteFlag != null && rememberMillis > 0;
  }

  /** The key, the order and the delete flag. */
  public Set<Integer> fieldIds() {
    return Stream.concat(key.stream(), Stream.of(order, deleteFlag))
        .filter(Objects::nonNull)
        .map(Field::id)
        .collect(toSet());
  }
}
