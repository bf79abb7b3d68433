package io.serac.core.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.SortOrder;
import io.serac.core.transform.Transform;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Partition specs and sort orders as JSON. */
record LayoutJson(UnknownMembers unknown) {
  PartitionSpec readSpec(Json json) {
    PartitionSpec spec = readSpecFields(json.take("spec-id").asInt(), json.take("fields"));
    unknown.keep("spec " + spec.id(), json);
    return spec;
  }

  PartitionSpec readSpecFields(int specId, Json list) {
    List<PartitionField> fields = new ArrayList<>();
    for (Json json : list.elements()) {
      // Early format 1 recorded no ids, and numbered the fields in order.
      int id =
          json.take("field-id")
              .optional(Json::asInt)
              .orElse(PartitionSpec.FIRST_FIELD_ID + fields.size());
      fields.add(
          new PartitionField(
              id, json.take("name").asText(), readSources(json), readTransform(json)));
      unknown.keep("spec " + specId + " field " + id, json);
    }
    return new PartitionSpec(specId, fields);
  }

  SortOrder readOrder(Json json) {
    int id = json.take("order-id").asInt();
    List<SortOrder.Key> keys = new ArrayList<>();
    for (Json key : json.take("fields").elements()) {
      keys.add(
          new SortOrder.Key(
              readSources(key),
              readTransform(key),
              key.take("direction").isFirstOf("asc", "desc"),
              key.take("null-order").isFirstOf("nulls-first", "nulls-last")));
      unknown.keep("order " + id + " key " + keys.size(), key);
    }
    unknown.keep("order " + id, json);
    return new SortOrder(id, keys);
  }

  private static List<Integer> readSources(Json field) {
    Json single = field.take("source-id");
    List<Integer> several = field.take("source-ids").each(Json::asInt);
    return several.isEmpty() ? List.of(single.asInt()) : several;
  }

  private static Transform readTransform(Json field) {
    return field.take("transform").parsed("a transform", Transform::parse);
  }

  void writeSpec(PartitionSpec spec, JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writeNumberField("spec-id", spec.id());
    out.writeFieldName("fields");
    writeSpecFields(spec, out);
    unknown.endObject("spec " + spec.id(), out);
  }

  void writeSpecFields(PartitionSpec spec, JsonGenerator out) throws IOException {
    out.writeStartArray();
    for (PartitionField field : spec.fields()) {
      out.writeStartObject();
      out.writeStringField("name", field.name());
      writeTransform(field.transform(), field.sourceIds(), out);
      out.writeNumberField("field-id", field.id());
      unknown.endObject("spec " + spec.id() + " field " + field.id(), out);
    }
    out.writeEndArray();
  }

  void writeOrder(SortOrder order, JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writeNumberField("order-id", order.id());
    out.writeArrayFieldStart("fields");
    int written = 0;
    for (SortOrder.Key key : order.keys()) {
      out.writeStartObject();
      writeTransform(key.transform(), key.sourceIds(), out);
      out.writeStringField("direction", key.ascending() ? "asc" : "desc");
      out.writeStringField("null-order", key.nullsFirst() ? "nulls-first" : "nulls-last");
      unknown.endObject("order " + order.id() + " key " + ++written, out);
    }
    out.writeEndArray();
    unknown.endObject("order " + order.id(), out);
  }

  private static void writeTransform(Transform transform, List<Integer> sources, JsonGenerator out)
      throws IOException {
    out.writeStringField("transform", transform.toString());
    if (sources.size() == 1) {
      out.writeNumberField("source-id", sources.get(0));
    } else {
      out.writeObjectField("source-ids", sources);
    }
  }
}
