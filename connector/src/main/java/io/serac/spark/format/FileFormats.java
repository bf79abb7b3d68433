package io.serac.spark.format;

import com.google.common.collect.ImmutableMap;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.ContentFile;
import io.serac.core.option.Parser;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.StorageErrors;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.avro.AvroContainer;
import io.serac.spark.avro.AvroReader;
import io.serac.spark.avro.AvroSettings;
import io.serac.spark.orc.OrcFooter;
import io.serac.spark.orc.OrcReader;
import io.serac.spark.orc.OrcSettings;
import io.serac.spark.parquet.read.ParquetDescriber;
import io.serac.spark.parquet.read.ParquetReader;
import io.serac.spark.parquet.write.ParquetSettings;
import io.serac.spark.stored.Calendar;
import io.serac.spark.stored.FileDescription;
import io.serac.spark.stored.FileSettings;
import io.serac.spark.stored.StoredField;
import io.serac.spark.vector.BatchReader;
import io.serac.spark.vector.ReadRequest;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Reads, writes and describes data files and delete files, each by its format. */
public final class FileFormats {
  public static final Parser<ContentFile.Format> PARSER =
      Parser.oneOf(
          ImmutableMap.of(
              "parquet", ContentFile.Format.PARQUET,
              "orc", ContentFile.Format.ORC,
              "avro", ContentFile.Format.AVRO));

  private FileFormats() {}

  /** How files of this schema are written under a table's properties. */
  public static FileSettings settings(
      ContentFile.Format format, Schema schema, Map<String, String> properties) {
    return switch (format) {
      case PARQUET -> ParquetSettings.of(schema, properties);
      case ORC -> OrcSettings.of(properties);
      case AVRO -> AvroSettings.of(properties);
      case PUFFIN -> throw holdsNoRows();
    };
  }

  /** The reader owns the file from here on. It is closed if this fails. */
  public static BatchReader open(ContentFile.Format format, InputFile file, ReadRequest request) {
    try {
      return switch (format) {
        case PARQUET -> new ParquetReader(file, request);
        case ORC -> new OrcReader(file, request);
        case AVRO -> new AvroReader(file, request);
        case PUFFIN -> throw holdsNoRows();
      };
    } catch (IOException | RuntimeException e) {
      try (file) {
        throw StorageErrors.corrupt(file.path(), e);
      }
    }
  }

  /**
   * Describes an existing file without decoding a row, and closes it. A file of no bytes, as Hive
   * leaves for an empty bucket, has no columns and no rows, and must not be added to a table.
   */
  public static FileDescription describe(ContentFile.Format format, InputFile file) {
    try (file) {
      if (file.length() == 0) {
        StoredField none = StoredField.group("", null, Type.Kind.STRUCT, 0, List.of());
        return new FileDescription(
            file.path(), format, none, 0, List.of(), Calendar.UNSTATED, List.of(), Map.of());
      }
      return switch (format) {
        case PARQUET -> ParquetDescriber.describe(file);
        case ORC -> OrcFooter.describe(file);
        case AVRO -> AvroContainer.describe(file);
        case PUFFIN -> throw holdsNoRows();
      };
    } catch (IOException | RuntimeException e) {
      throw StorageErrors.corrupt(file.path(), e);
    }
  }

  private static SeracException holdsNoRows() {
    return ErrorCode.UNSUPPORTED_FEATURE.error(
        "Puffin files hold no rows. Use Parquet, ORC or Avro.");
  }
}
