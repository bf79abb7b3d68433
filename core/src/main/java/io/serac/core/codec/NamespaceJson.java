package io.serac.core.codec;

import io.serac.core.storage.Storage;
import java.util.Map;

/** Serac's own file for a namespace's properties, where a catalog has nowhere else for them. */
public final class NamespaceJson {
  private static final int VERSION = 1;

  private NamespaceJson() {}

  public static Map<String, String> read(Storage storage, String path) {
    Json json = Json.parse(Json.Source.file(path), storage.read(path, Storage.UNKNOWN_LENGTH));
    MetadataJson.takeFormatVersion(json, VERSION);
    return json.take("properties").asTexts();
  }

  public static byte[] write(Map<String, String> properties) {
    return Json.write(
        out -> {
          out.writeStartObject();
          out.writeNumberField("format-version", VERSION);
          Json.writeTexts(out, "properties", properties);
          out.writeEndObject();
        });
  }
}
