package io.serac.core.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.serac.core.option.Option;
import io.serac.core.option.TableProperties;
import io.serac.core.transform.PartitionText;
import io.serac.core.type.Type;
import java.net.URLEncoder;
import java.util.StringJoiner;

/** Where a table's new files go. Readers never derive anything from these paths. */
public final class Locations {
  /** File systems allow 255 bytes in a name, and S3 1,024 in a whole key. */
  private static final int MAX_PART_LENGTH = 100;

  private Locations() {}

  public static String dataFolder(TableMetadata table) {
    return folder(table, TableProperties.DATA_PATH, "data");
  }

  public static String metadataFolder(TableMetadata table) {
    return folder(table, TableProperties.METADATA_PATH, "metadata");
  }

  /** The record index of a keyed table. No metadata refers to its files. */
  public static String indexFolder(TableMetadata table) {
    return trimSlashes(table.location()) + "/metadata/serac-index";
  }

  private static String folder(TableMetadata table, Option<String> override, String name) {
    String folder = override.find(table.properties()).orElse(name);
    boolean isAbsolute = folder.startsWith("/") || folder.matches("[a-zA-Z][\\w+.-]*:/.*");
    return trimSlashes(isAbsolute ? folder : trimSlashes(table.location()) + "/" + folder);
  }

  static String trimSlashes(String folder) {
    return CharMatcher.is('/').trimTrailingFrom(folder);
  }

  /** {@code name=value} for each field, escaped so that no value adds or leaves a folder. */
  public static String partitionPath(PartitionSpec spec, Type.Struct type, Partition partition) {
    StringJoiner path = new StringJoiner("/");
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      String value =
          PartitionText.of(
              field.transform(), type.fields().get(i).type(), partition.values().get(i));
      path.add(escape(field.name()) + "=" + escape(value));
    }
    return path.toString();
  }

  private static String escape(String text) {
    String escaped = URLEncoder.encode(text, UTF_8).replace("*", "%2A");
    if (escaped.length() <= MAX_PART_LENGTH) {
      return escaped;
    }
    return escaped.substring(0, MAX_PART_LENGTH).replaceFirst("%.?$", "");
  }
}
