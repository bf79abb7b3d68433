package io.serac.core.codec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.storage.StorageErrors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A JSON value that knows where it lies, so that an error can name the file and the field. Members
 * are taken out of an object as they are read, which leaves those that Serac does not know.
 */
final class Json {
  /** A document is in memory already, and any property that could be set must be read again. */
  private static final StreamReadConstraints LIMITS =
      StreamReadConstraints.builder()
          .maxNameLength(Integer.MAX_VALUE)
          .maxStringLength(Integer.MAX_VALUE)
          .build();

  private static final ObjectMapper MAPPER =
      new ObjectMapper(JsonFactory.builder().streamReadConstraints(LIMITS).build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final Source source;
  private final JsonNode node;
  private final @Nullable Json parent;
  private final Object step;

  /** A document's name, and the error for a fault in it. */
  record Source(String name, Function<String, SeracException> error) {
    static Source file(String path) {
      return new Source(path, fault -> StorageErrors.corrupt(path, fault));
    }
  }

  interface Content {
    void writeTo(JsonGenerator out) throws IOException;
  }

  private Json(Source source, JsonNode node, @Nullable Json parent, Object step) {
    this.source = source;
    this.node = node;
    this.parent = parent;
    this.step = step;
  }

  /** Parses a document, which may be compressed with gzip. */
  static Json parse(Source source, byte[] bytes) {
    try {
      byte[] plain = Gzip.isCompressed(bytes) ? Gzip.expand(source.name(), bytes) : bytes;
      return new Json(source, MAPPER.readTree(plain), null, "the document");
    } catch (StreamConstraintsException e) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          e, "Cannot read %s: %s.", source.name(), e.getOriginalMessage());
    } catch (JsonProcessingException e) {
      int line = requireNonNullElse(e.getLocation(), JsonLocation.NA).getLineNr();
      throw source
          .error()
          .apply("it is not JSON at line " + line + " (" + e.getOriginalMessage() + ")");
    } catch (IOException e) {
      throw source.error().apply("it is not JSON (" + e + ")");
    }
  }

  static byte[] write(Content content) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = MAPPER.createGenerator(bytes)) {
      content.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static String writeText(Content content) {
    return new String(write(content), StandardCharsets.UTF_8);
  }

  static void writeIfSet(JsonGenerator out, String name, @Nullable Number value)
      throws IOException {
    if (value != null) {
      out.writeNumberField(name, value.longValue());
    }
  }

  static void writeTexts(JsonGenerator out, String name, Map<String, String> texts)
      throws IOException {
    out.writeObjectFieldStart(name);
    for (Map.Entry<String, String> member : texts.entrySet()) {
      out.writeStringField(member.getKey(), member.getValue());
    }
    out.writeEndObject();
  }

  /** Takes a member out of this object. The result is absent if there is none. */
  Json take(String name) {
    JsonNode member = object().remove(name);
    return new Json(source, requireNonNullElse(member, MissingNode.getInstance()), this, name);
  }

  /** The members that were not taken, as a JSON object; null if there are none. */
  @Nullable String rest() {
    // Unlike toString, the generator escapes half of a surrogate pair, which has no UTF-8.
    return object().isEmpty() ? null : writeText(out -> out.writeTree(node));
  }

  /** For a change that must leave all else as it is. */
  JsonNode tree() {
    return object();
  }

  String sourceName() {
    return source.name();
  }

  boolean isAbsent() {
    return node.isMissingNode() || node.isNull();
  }

  boolean isText() {
    return node.isTextual();
  }

  <T> Optional<T> optional(Function<Json, T> read) {
    return isAbsent() ? Optional.empty() : Optional.of(read.apply(this));
  }

  <T> @Nullable T orNull(Function<Json, T> read) {
    return isAbsent() ? null : read.apply(this);
  }

  boolean asBoolean() {
    return expect(node.isBoolean(), "true or false").booleanValue();
  }

  int asInt() {
    return expect(node.isInt(), "a 32-bit integer").intValue();
  }

  long asLong() {
    return expect(node.isInt() || node.isLong(), "a 64-bit integer").longValue();
  }

  /** JSON has no number for NaN and the infinities, so they come as text. */
  double asDouble() {
    return isText()
        ? parsed("a number", Double::valueOf)
        : expect(node.isNumber(), "a number").doubleValue();
  }

  String asText() {
    return expect(isText(), "a string").textValue();
  }

  <T> T parsed(String expected, Function<String, T> parser) {
    try {
      return parser.apply(asText());
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw fault("is not " + expected);
    }
  }

  /** Whether this is the text {@code yes} rather than {@code no}, in any letter case. */
  boolean isFirstOf(String yes, String no) {
    expect(asText().equalsIgnoreCase(yes) || asText().equalsIgnoreCase(no), yes + " or " + no);
    return asText().equalsIgnoreCase(yes);
  }

  List<Json> elements() {
    List<Json> elements = new ArrayList<>();
    for (JsonNode element : expect(node.isArray(), "a list")) {
      elements.add(new Json(source, element, this, elements.size()));
    }
    return elements;
  }

  /** Reads each element of a list; an absent list is empty. */
  <T> List<T> each(Function<Json, T> read) {
    return isAbsent() ? List.of() : elements().stream().map(read).toList();
  }

  /** Reads each member of an object; an absent object is empty. */
  Map<String, Json> members() {
    Map<String, Json> members = new LinkedHashMap<>();
    if (!isAbsent()) {
      object()
          .forEachEntry((name, value) -> members.put(name, new Json(source, value, this, name)));
    }
    return members;
  }

  /** An object of strings. Some writers leave numbers unquoted, or write null for "not set". */
  Map<String, String> asTexts() {
    Map<String, String> texts = new LinkedHashMap<>();
    if (!isAbsent()) {
      for (Map.Entry<String, JsonNode> member : object().properties()) {
        JsonNode value = member.getValue();
        expect(value.isValueNode(), "an object of strings");
        if (!value.isNull()) {
          texts.put(member.getKey(), value.asText());
        }
      }
    }
    return Collections.unmodifiableMap(texts);
  }

  SeracException fault(String problem) {
    return source.error().apply(this + " " + problem);
  }

  private ObjectNode object() {
    return (ObjectNode) expect(node.isObject(), "an object");
  }

  private JsonNode expect(boolean holds, String expected) {
    if (!holds) {
      throw fault(isAbsent() ? "is missing" : "is not " + expected);
    }
    return node;
  }

  /** Where the value lies, such as {@code snapshots[3].timestamp-ms}. */
  @Override
  public String toString() {
    String outer = parent == null || parent.parent == null ? "" : parent.toString();
    if (step instanceof Integer) {
      return outer + "[" + step + "]";
    }
    return outer.isEmpty() ? step.toString() : outer + "." + step;
  }
}
