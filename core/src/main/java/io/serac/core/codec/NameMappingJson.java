package io.serac.core.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import io.serac.core.error.ErrorCode;
import io.serac.core.option.TableProperties;
import io.serac.core.type.Bytes;
import io.serac.core.type.NameMapping;
import io.serac.core.type.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Name mappings as JSON, the form in which a table property holds them. */
public final class NameMappingJson {
  private NameMappingJson() {}

  public static NameMapping read(String json) {
    String key = TableProperties.NAME_MAPPING.key();
    Json.Source source =
        new Json.Source(
            key,
            fault ->
                ErrorCode.INVALID_OPTION.error(
                    "%s is not a name mapping: %s. Correct or unset it.", key, fault));
    return read(Json.parse(source, Bytes.utf8(json).array()).elements(), 1);
  }

  private static NameMapping read(List<Json> fields, int level) {
    List<NameMapping.Mapped> mapped = new ArrayList<>();
    for (Json field : fields) {
      Schema.checkDepth(level);
      mapped.add(
          new NameMapping.Mapped(
              field.take("field-id").orNull(Json::asInt),
              field.take("names").each(Json::asText),
              read(field.take("fields").each(inner -> inner), level + 1)));
    }
    return new NameMapping(List.copyOf(mapped));
  }

  public static String write(NameMapping mapping) {
    return Json.writeText(out -> write(mapping, out));
  }

  private static void write(NameMapping mapping, JsonGenerator out) throws IOException {
    out.writeStartArray();
    for (NameMapping.Mapped field : mapping.fields()) {
      out.writeStartObject();
      Json.writeIfSet(out, "field-id", field.id());
      out.writeObjectField("names", field.names());
      if (!field.inside().fields().isEmpty()) {
        out.writeFieldName("fields");
        write(field.inside(), out);
      }
      out.writeEndObject();
    }
    out.writeEndArray();
  }
}
