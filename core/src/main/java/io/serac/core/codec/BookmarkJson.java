package io.serac.core.codec;

import java.nio.charset.StandardCharsets;

/** A stream's offset as Iceberg's runtime writes it into a checkpoint. */
public record BookmarkJson(long snapshotId, long position, boolean scanAllFiles) {
  private static final int VERSION = 1;

  public static BookmarkJson read(String text) {
    Json json =
        Json.parse(
            Json.Source.file("the stream's checkpoint"), text.getBytes(StandardCharsets.UTF_8));
    Json version = json.take("version");
    if (version.asInt() != VERSION) {
      throw version.fault("is not " + VERSION);
    }
    return new BookmarkJson(
        json.take("snapshot_id").asLong(),
        json.take("position").asLong(),
        json.take("scan_all_files").asBoolean());
  }

  public String write() {
    return Json.writeText(
        out -> {
          out.writeStartObject();
          out.writeNumberField("version", VERSION);
          out.writeNumberField("snapshot_id", snapshotId);
          out.writeNumberField("position", position);
          out.writeBooleanField("scan_all_files", scanAllFiles);
          out.writeEndObject();
        });
  }
}
