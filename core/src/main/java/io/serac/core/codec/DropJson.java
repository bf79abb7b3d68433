package io.serac.core.codec;

import io.serac.core.storage.Storage;
import java.util.List;

/** Serac's own file that records a dropped table, where a catalog has nowhere else for it. */
public record DropJson(
    List<String> namespace, String name, long droppedMillis, String metadataFile) {
  private static final int VERSION = 1;

  public static DropJson read(Storage storage, String path) {
    Json json = Json.parse(Json.Source.file(path), storage.read(path, Storage.UNKNOWN_LENGTH));
    MetadataJson.takeFormatVersion(json, VERSION);
    return new DropJson(
        json.take("namespace").elements().stream().map(Json::asText).toList(),
        json.take("name").asText(),
        json.take("dropped-ms").asLong(),
        json.take("metadata-location").asText());
  }

  public byte[] write() {
    return Json.write(
        out -> {
          out.writeStartObject();
          out.writeNumberField("format-version", VERSION);
          out.writeObjectField("namespace", namespace);
          out.writeStringField("name", name);
          out.writeNumberField("dropped-ms", droppedMillis);
          out.writeStringField("metadata-location", metadataFile);
          out.writeEndObject();
        });
  }
}
