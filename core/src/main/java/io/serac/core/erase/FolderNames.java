package io.serac.core.erase;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import io.serac.core.maintenance.Place;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.TableMetadata;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Judges the {@code field=value} parts of paths, which tell a value even when its rows are gone.
 *
 * @param kept those of partitions that still have other rows
 * @param suspect those of the files that hold, or may have held, matching rows
 * @param fields the partition fields that are derived from the condition's columns
 */
record FolderNames(Set<String> kept, Set<String> suspect, Set<String> fields) {
  static Stream<String> in(String path) {
    return Splitter.on('/').splitToStream(Place.parentOf(path)).filter(name -> name.contains("="));
  }

  static Set<String> fieldsOf(TableMetadata table, Set<Integer> columnIds) {
    return table.specs().values().stream()
        .flatMap(spec -> spec.fields().stream())
        .filter(field -> columnIds.contains(field.sourceId()))
        .map(field -> URLEncoder.encode(field.name(), StandardCharsets.UTF_8))
        .collect(toSet());
  }

  boolean anyMayTell() {
    return !fields.isEmpty() || !kept.containsAll(suspect);
  }

  boolean mayTell(Stream<String> names) {
    return names.anyMatch(
        name ->
            !kept.contains(name)
                && (suspect.contains(name)
                    || fields.contains(name.substring(0, name.indexOf('=')))));
  }

  FolderNames keeping(Stream<ContentFile> files) {
    Set<String> more = files.flatMap(file -> in(file.path())).collect(toSet());
    return new FolderNames(Sets.union(kept, more), suspect, fields);
  }
}
