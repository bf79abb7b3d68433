package io.serac.core.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Map;

/**
 * Carries the JSON members that Serac does not know from one metadata file to the next.
 *
 * @param byOwner a JSON object of such members, by a name for the object that they were found in
 */
record UnknownMembers(Map<String, String> byOwner) {
  static final UnknownMembers NONE = new UnknownMembers(Map.of());

  private static final String CURRENT_SCHEMA = "current schema id";
  private static final String NEWEST_SCHEMA = "newest schema id";

  /** Keeps whatever has not been taken out of an object. */
  void keep(String owner, Json object) {
    String rest = object.rest();
    if (rest != null) {
      byOwner.put(owner, rest);
    }
  }

  /** Writes what was kept for an object whose known members are written, and ends the object. */
  void endObject(String owner, JsonGenerator out) throws IOException {
    String rest = byOwner.get(owner);
    if (rest != null) {
      out.writeRaw(',');
      out.writeRaw(rest, 1, rest.length() - 2);
    }
    out.writeEndObject();
  }

  void noteSchemas(int currentId, int newestId) {
    if (byOwner.keySet().stream().anyMatch(owner -> owner.startsWith("schema "))) {
      byOwner.put(CURRENT_SCHEMA, Integer.toString(currentId));
      byOwner.put(NEWEST_SCHEMA, Integer.toString(newestId));
    }
  }

  /** Names a schema. One added since the file was read inherits from the then current one. */
  String ownerOf(int schemaId) {
    String newest = byOwner.get(NEWEST_SCHEMA);
    boolean isAdded = newest != null && schemaId > Integer.parseInt(newest);
    return "schema " + (isAdded ? byOwner.get(CURRENT_SCHEMA) : Integer.toString(schemaId));
  }
}
