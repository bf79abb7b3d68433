package io.serac.core.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.RowMoves;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Copies metadata files and Puffin files with other paths in their JSON. */
public final class RelocatedJson {
  /** A Puffin file ends with its footer's length, four bytes of flags and the magic. */
  private static final int PUFFIN_TAIL = 3 * Integer.BYTES;

  private RelocatedJson() {}

  /**
   * Earlier versions that do not move leave the log, or the copy could delete the original's.
   *
   * @param properties new values for those table properties that hold paths
   */
  public static byte[] metadata(
      Storage storage, String path, UnaryOperator<String> move, Map<String, String> properties) {
    Json.Source source = Json.Source.file(path);
    JsonNode table = Json.parse(source, storage.read(path, Storage.UNKNOWN_LENGTH)).tree();
    replace(table, "location", move);
    properties.forEach((key, value) -> replace(table.path("properties"), key, old -> value));
    for (JsonNode snapshot : table.path("snapshots")) {
      replace(snapshot, "manifest-list", move);
      replace(snapshot.path("summary"), RowMoves.SUMMARY_KEY, move);
      if (snapshot.path("manifests") instanceof ArrayNode manifests) {
        for (int i = 0; i < manifests.size(); i++) {
          manifests.set(i, move.apply(manifests.get(i).asText()));
        }
      }
    }
    for (JsonNode file :
        Iterables.concat(table.path("statistics"), table.path("partition-statistics"))) {
      replace(file, "statistics-path", move);
    }
    Iterables.removeIf(table.path("metadata-log"), entry -> !replace(entry, "metadata-file", move));
    byte[] json = Json.write(out -> out.writeTree(table));
    return path.endsWith(".gz.metadata.json") || path.endsWith(".gz") ? Gzip.compress(json) : json;
  }

  /** Only the footer names data files, so every vector keeps its offset. */
  public static byte[] puffin(Storage storage, String path, UnaryOperator<String> move) {
    byte[] old = storage.read(path, Storage.UNKNOWN_LENGTH);
    ByteBuffer in = ByteBuffer.wrap(old).order(ByteOrder.LITTLE_ENDIAN);
    int end = old.length - PUFFIN_TAIL;
    if (end < 0 || in.getInt(end) < 0 || in.getInt(end) > end) {
      throw StorageErrors.truncated(path);
    } else if (in.getInt(end + Integer.BYTES) != 0) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "Cannot rewrite %s, whose footer is compressed. Run rewrite_position_delete_files and"
              + " expire_snapshots first.",
          path);
    }
    int start = end - in.getInt(end);
    JsonNode footer =
        Json.parse(Json.Source.file(path), Arrays.copyOfRange(old, start, end)).tree();
    footer
        .path("blobs")
        .forEach(blob -> replace(blob.path("properties"), "referenced-data-file", move));
    byte[] payload = Json.write(out -> out.writeTree(footer));
    return ByteBuffer.allocate(start + payload.length + PUFFIN_TAIL)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(old, 0, start)
        .put(payload)
        .putInt(payload.length)
        .put(old, end + Integer.BYTES, PUFFIN_TAIL - Integer.BYTES)
        .array();
  }

  /** Says whether the member changed. */
  private static boolean replace(JsonNode owner, String name, UnaryOperator<String> move) {
    String old = owner.path(name).textValue();
    return old != null
        && !((ObjectNode) owner).put(name, move.apply(old)).get(name).asText().equals(old);
  }
}
