package io.serac.it.whole;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.example.GroupReadSupport;

/** Searches everything under a folder with the formats' own libraries. */
final class Decoded {
  private static final Configuration HADOOP = new Configuration();

  private Decoded() {}

  /** The files and folders whose name, bytes or decoded content has the text. */
  static List<String> holding(String text, Path root) throws IOException {
    List<String> found = new ArrayList<>();
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.toList()) {
        String name = root.relativize(path).toString();
        if (name.contains(text) || (Files.isRegularFile(path) && textOf(path).contains(text))) {
          found.add(name);
        }
      }
    }
    return found;
  }

  /** JSON, Puffin and Parquet's footer are plain, so the bytes are part of the text. */
  private static String textOf(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    String raw = new String(bytes, StandardCharsets.ISO_8859_1);
    StringBuilder text = new StringBuilder(raw);
    InputStream in = new ByteArrayInputStream(bytes);
    if (raw.startsWith("PAR1")) {
      var path = new org.apache.hadoop.fs.Path(file.toUri());
      try (var rows =
          ParquetReader.builder(new GroupReadSupport(), path).withConf(HADOOP).build()) {
        for (Object row = rows.read(); row != null; row = rows.read()) {
          text.append(row);
        }
      }
    } else if (raw.startsWith("Obj\1")) {
      try (var records = new DataFileStream<>(in, new GenericDatumReader<>())) {
        records.forEach(text::append);
      }
    } else if (raw.startsWith("\u001f\u008b")) {
      text.append(new String(new GZIPInputStream(in).readAllBytes(), StandardCharsets.ISO_8859_1));
    }
    return text.toString();
  }
}
