package io.serac.core.type;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives field ids, by name, to the columns of one struct in files that were written with none. */
public record NameMapping(List<Mapped> fields) implements Serializable {
  public static final NameMapping EMPTY = new NameMapping(List.of());

  /** A field under each of its spellings. Lists name {@code element}; maps, key and value. */
  public record Mapped(@Nullable Integer id, List<String> names, NameMapping inside)
      implements Serializable {}

  /** Maps each field of a type, at every depth, from its present name. */
  public static NameMapping of(Type type) {
    return new NameMapping(
        type.fields().stream()
            .map(field -> new Mapped(field.id(), List.of(field.name()), of(field.type())))
            .toList());
  }

  public Optional<Mapped> find(String name) {
    return fields.stream().filter(field -> field.names().contains(name)).findFirst();
  }
}
