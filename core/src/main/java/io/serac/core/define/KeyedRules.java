package io.serac.core.define;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.serac.core.error.ErrorCode;
import io.serac.core.keyed.Keying;
import io.serac.core.option.Option;
import io.serac.core.option.UpsertProperties;
import io.serac.core.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The defaults of a keyed table, and what its definition must keep to. */
final class KeyedRules {
  private static final List<Option<String>> COLUMN_OPTIONS =
      List.of(UpsertProperties.ORDER_BY, UpsertProperties.DELETE_COLUMN);

  private KeyedRules() {}

  static void apply(Revision revision) {
    Map<String, String> properties = revision.properties;
    COLUMN_OPTIONS.forEach(option -> followRename(revision, option));
    if (!UpsertProperties.ENABLED.validOrDefault(properties)) {
      return;
    }
    if (revision.keysSet.contains(UpsertProperties.ENABLED.key())) {
      Stream.of("delete", "update", "merge")
          .forEach(
              command -> properties.putIfAbsent("write." + command + ".mode", "merge-on-read"));
    }
    if (revision.formatVersion < 2) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "%s needs deletes by position, which format version 1 lacks. Set format-version to 3.",
          UpsertProperties.ENABLED.key());
    }
    if (Keying.of(revision.schema, properties).partial()
        && !CheckConstraint.in(properties).isEmpty()) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "With %s partial, a CHECK constraint would see the written values but not the row that results. Choose one of the two.",
          UpsertProperties.MERGE.key());
    }
  }

  /**
   * Makes the columns of a new table its identifier fields, and so NOT NULL. With none, a keyed
   * table takes them from the property that SHOW CREATE TABLE prints, which lets a query create
   * one, or else from the table that it replaces.
   */
  static void identify(
      Revision revision, List<List<String>> primaryKey, Map<String, String> given) {
    List<List<String>> key = new ArrayList<>(primaryKey);
    if (key.isEmpty() && UpsertProperties.ENABLED.from(revision.properties)) {
      String listed = given.get("identifier-fields");
      List<String> names =
          listed == null
              ? revision.before.identifierIds().stream().map(revision.before::nameOf).toList()
              : Splitter.on(',')
                  .trimResults(CharMatcher.anyOf("[] "))
                  .omitEmptyStrings()
                  .splitToList(listed);
      names.forEach(
          name ->
              key.add(
                  Keying.named(revision.schema, name)
                      .map(
                          field -> Lists.transform(revision.schema.pathTo(field.id()), Field::name))
                      .orElse(List.of(name))));
    }
    for (List<String> column : key) {
      revision
          .schema
          .pathTo(revision.schema.field(column, false).id())
          .forEach(field -> revision.edit(field.id(), old -> old.withRequired(true)));
    }
    IdentifierChanges.set(key).applyTo(revision);
  }

  private static void followRename(Revision revision, Option<String> option) {
    if (!revision.keysSet.contains(option.key())) {
      option
          .find(revision.properties)
          .flatMap(name -> Keying.named(revision.before, name))
          .filter(field -> revision.schema.find(field.id()).isPresent())
          .filter(
              field ->
                  !revision.schema.nameOf(field.id()).equals(revision.before.nameOf(field.id())))
          .ifPresent(
              field -> revision.properties.put(option.key(), revision.schema.nameOf(field.id())));
    }
  }
}
