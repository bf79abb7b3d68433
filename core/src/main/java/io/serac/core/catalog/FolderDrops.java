package io.serac.core.catalog;

import com.google.common.collect.Lists;
import io.serac.core.storage.Storage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A dropped table's metadata files stay in its folder, under a suffix that Iceberg ignores. */
record FolderDrops(Warehouse warehouse) implements Drops {
  private static final Pattern SUFFIX =
      Pattern.compile("\\.dropped-(\\d{1,18})-[\\p{XDigit}-]{36}$");

  static String newSuffix() {
    return ".dropped-" + System.currentTimeMillis() + "-" + UUID.randomUUID();
  }

  static String formerName(String path) {
    return SUFFIX.matcher(path).replaceFirst("");
  }

  @Override
  public List<DroppedTable> named(TableName name) {
    List<String> names = Lists.newArrayList(name.namespace());
    names.add(name.name());
    String folder = warehouse.folderOf(names) + "/" + VersionFiles.METADATA_FOLDER;
    Map<String, List<String>> bySuffix = new TreeMap<>();
    for (Storage.Listed file : warehouse.storage().list(folder)) {
      Matcher suffix = SUFFIX.matcher(file.name());
      if (suffix.find() && file.name().contains(".metadata.json")) {
        bySuffix
            .computeIfAbsent(suffix.group(), absent -> new ArrayList<>())
            .add(folder + "/" + file.name());
      }
    }
    return bySuffix.entrySet().stream()
        .map(drop -> describe(name, drop.getKey(), drop.getValue()))
        .toList();
  }

  private static DroppedTable describe(TableName name, String suffix, List<String> files) {
    List<String> oldestFirst =
        files.stream()
            .sorted()
            .sorted(Comparator.comparingLong(file -> VersionFiles.versionOf(formerName(file))))
            .toList();
    long millis = Long.parseLong(SUFFIX.matcher(suffix).replaceFirst("$1"));
    return new DroppedTable(name, millis, oldestFirst.get(files.size() - 1), oldestFirst);
  }

  @Override
  public List<DroppedTable> all() {
    return below(List.of());
  }

  /** Dropped namespaces are searched too, and so are the folders of names that are in use again. */
  private List<DroppedTable> below(List<String> namespace) {
    List<DroppedTable> found = new ArrayList<>();
    for (String name : warehouse.subfolders(warehouse.folderOf(namespace))) {
      List<String> inner = Stream.concat(namespace.stream(), Stream.of(name)).toList();
      List<DroppedTable> here = named(new TableName(namespace, name));
      found.addAll(here);
      String folder = warehouse.folderOf(inner);
      if (!warehouse.isTable(folder) && (here.isEmpty() || warehouse.isInUse(folder))) {
        found.addAll(below(inner));
      }
    }
    return found;
  }
}
