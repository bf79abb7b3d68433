package io.serac.core.define;

import com.google.common.collect.Iterables;
import io.serac.core.codec.NameMappingJson;
import io.serac.core.option.TableProperties;
import io.serac.core.type.Field;
import io.serac.core.type.NameMapping;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Keeps a table's name mapping, if it has one, in step with its schema. */
final class NameMappings {
  private NameMappings() {}

  static void follow(Map<String, String> properties, Schema schema) {
    properties.computeIfPresent(
        TableProperties.NAME_MAPPING.key(),
        (key, json) -> {
          NameMapping old = NameMappingJson.read(json);
          NameMapping extended = extended(old, schema.struct());
          return extended.equals(old) ? json : NameMappingJson.write(extended);
        });
  }

  /**
   * Adds each field's present name. A name is never taken from the field that has it: imported
   * files still mean that field by it, and a dropped column's values would come back.
   */
  private static NameMapping extended(NameMapping mapping, Type type) {
    List<NameMapping.Mapped> entries = new ArrayList<>(mapping.fields());
    for (Field field : type.fields()) {
      int index = Iterables.indexOf(entries, entry -> Objects.equals(entry.id(), field.id()));
      if (index < 0) {
        index = entries.size();
        entries.add(new NameMapping.Mapped(field.id(), List.of(), NameMapping.EMPTY));
      }
      NameMapping.Mapped old = entries.get(index);
      List<String> names = new ArrayList<>(old.names());
      if (mapping.find(field.name()).isEmpty()) {
        names.add(field.name());
      }
      entries.set(
          index, new NameMapping.Mapped(field.id(), names, extended(old.inside(), field.type())));
    }
    return new NameMapping(entries);
  }
}
