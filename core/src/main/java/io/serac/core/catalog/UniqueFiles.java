package io.serac.core.catalog;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import io.serac.core.codec.MetadataJson;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Metadata files named {@code 00007-UUID.metadata.json}, which racing writers never share. */
public final class UniqueFiles {
  private static final Pattern NAME =
      Pattern.compile(".*/(\\d{1,18})-[\\p{XDigit}-]{36}(\\.gz)?\\.metadata\\.json");

  private UniqueFiles() {}

  /** Names are renamed and reused, so a folder has a random suffix: no two tables share one. */
  public static String newFolder(String parent, TableName name) {
    String suffix = UUID.randomUUID().toString().replace("-", "");
    return CharMatcher.is('/').trimTrailingFrom(parent)
        + "/"
        + NamespaceRegistry.folderName(name.name())
        + "-"
        + suffix;
  }

  /** Files outside the table's metadata folder may belong to the table it was copied from. */
  public static List<String> ownedBy(Storage storage, TableMetadata table) {
    String folder = Locations.metadataFolder(table);
    return lineage(storage, Objects.requireNonNull(table.file()), table)
        .filter(path -> path.equals(folder + path.substring(path.lastIndexOf('/'))))
        .toList();
  }

  /** Whether the path can only ever have had one content. */
  static boolean isUnique(String path) {
    return NAME.matcher(path).matches();
  }

  static String after(@Nullable String base, String folder, boolean gzip) {
    Matcher name = NAME.matcher(base == null ? "" : base);
    long version = name.matches() ? Long.parseLong(name.group(1)) + 1 : 0;
    return String.format(
        Locale.ROOT,
        "%s/%05d-%s%s.metadata.json",
        folder,
        version,
        UUID.randomUUID(),
        gzip ? ".gz" : "");
  }

  /**
   * The files of a table's versions, newest first. A log is limited, so the oldest file in each is
   * read for more, as far as the stream is consumed and the files are still there.
   */
  static Stream<String> lineage(Storage storage, String file, TableMetadata table) {
    Set<String> read = new HashSet<>();
    UnaryOperator<List<String>> earlier =
        log -> {
          String oldest = log.get(log.size() - 1);
          return read.add(oldest) && storage.exists(oldest)
              ? logOf(MetadataJson.read(storage, oldest))
              : List.of();
        };
    return Stream.concat(
        Stream.of(file),
        Stream.iterate(logOf(table), log -> !log.isEmpty(), earlier).flatMap(List::stream));
  }

  private static List<String> logOf(TableMetadata table) {
    return Lists.reverse(table.earlierFiles());
  }
}
