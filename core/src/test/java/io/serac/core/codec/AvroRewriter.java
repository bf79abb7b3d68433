package io.serac.core.codec;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;

/**
 * Rewrites an Avro file in place with Avro's own library, as another writer might have laid it out.
 */
final class AvroRewriter {
  private AvroRewriter() {}

  static void rewrite(String path, String codec) throws IOException {
    rewrite(path, codec, schema -> {}, record -> {});
  }

  static void rewrite(
      String path,
      String codec,
      Consumer<ObjectNode> editSchema,
      Consumer<GenericRecord> editRecord)
      throws IOException {
    GenericDatumReader<GenericRecord> reader = new GenericDatumReader<>();
    try (DataFileStream<GenericRecord> in =
        new DataFileStream<>(new ByteArrayInputStream(Files.readAllBytes(Path.of(path))), reader)) {
      ObjectNode json = (ObjectNode) new ObjectMapper().readTree(in.getSchema().toString());
      editSchema.accept(json);
      Schema schema = new Schema.Parser().parse(json.toString());
      reader.setExpected(schema);
      try (DataFileWriter<GenericRecord> out =
          new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
        out.setMeta("iceberg.schema", "{}")
            .setCodec(CodecFactory.fromString(codec))
            .create(schema, Path.of(path).toFile());
        for (GenericRecord record : in) {
          editRecord.accept(record);
          out.append(record);
        }
      }
    }
  }

  static List<GenericRecord> records(String path) throws IOException {
    try (DataFileStream<GenericRecord> in =
        new DataFileStream<>(Files.newInputStream(Path.of(path)), new GenericDatumReader<>())) {
      return Lists.newArrayList((Iterable<GenericRecord>) in);
    }
  }

  static void addField(ObjectNode record, String declaration) {
    try {
      record.withArray("fields").add(new ObjectMapper().readTree(declaration));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
