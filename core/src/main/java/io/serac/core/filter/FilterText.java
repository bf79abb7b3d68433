package io.serac.core.filter;

import static java.util.stream.Collectors.joining;

import io.serac.core.type.Schema;
import java.util.List;

/** A filter as plans show it, with long lists cut short. */
public final class FilterText implements Filter.Cases<String> {
  private static final int TERMS_SHOWN = 20;

  private final Schema schema;

  private FilterText(Schema schema) {
    this.schema = schema;
  }

  public static String of(Filter filter, Schema schema) {
    return filter.fold(new FilterText(schema));
  }

  @Override
  public String and(List<Filter> parts) {
    return parts.isEmpty() ? "true" : join(parts, " AND ");
  }

  @Override
  public String or(List<Filter> parts) {
    return parts.isEmpty() ? "false" : join(parts, " OR ");
  }

  @Override
  public String predicate(Filter.Predicate predicate) {
    return schema.nameOf(predicate.fieldId()) + " " + predicate.condition();
  }

  private String join(List<Filter> parts, String connective) {
    String end = parts.size() > TERMS_SHOWN ? connective + "...)" : ")";
    return parts.stream()
        .limit(TERMS_SHOWN)
        .map(part -> part.fold(this))
        .collect(joining(connective, "(", end));
  }
}
