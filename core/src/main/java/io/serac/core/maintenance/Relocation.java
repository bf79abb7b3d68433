package io.serac.core.maintenance;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import io.serac.core.codec.TextListJson;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.Option;
import io.serac.core.option.TableProperties;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Says where each file of a table goes in its copy.
 *
 * @param staging holds the rewritten files, laid out as they will be below {@code target}
 */
public record Relocation(Spellings spellings, String source, String target, String staging)
    implements Serializable {
  private static final List<String> FOLDER_PROPERTIES =
      List.of(
          TableProperties.DATA_PATH.key(),
          TableProperties.METADATA_PATH.key(),
          "write.folder-storage.path",
          "write.object-storage.path");

  public Relocation {
    if (source.isBlank() || target.isBlank() || staging.isBlank()) {
      throw ErrorCode.INVALID_ARGUMENT.error("A prefix or the staging location is empty.");
    } else if (spellings.place(source).is(spellings.place(target))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "source_prefix and target_prefix both lead to %s. Give the copy another place.", source);
    }
    target = CharMatcher.is('/').trimTrailingFrom(target);
    staging = CharMatcher.is('/').trimTrailingFrom(staging);
  }

  /** The path's new form, or the same if it lies elsewhere, as that of a file long gone may. */
  public String moved(String path) {
    return rest(path).map(rest -> target + rest).orElse(path);
  }

  boolean covers(String path) {
    return rest(path).isPresent();
  }

  /** Where a file or folder goes that the copy cannot do without. */
  String targetOf(String path) {
    return target + requiredRest(path);
  }

  String stagedAt(String path) {
    return staging + requiredRest(path);
  }

  /** The new values of the table properties that name folders. */
  Map<String, String> properties(TableMetadata table, UnaryOperator<String> move) {
    Map<String, String> moved = new HashMap<>(table.properties());
    moved
        .entrySet()
        .removeIf(
            entry -> !FOLDER_PROPERTIES.contains(entry.getKey()) || isRelative(entry.getValue()));
    moved.replaceAll((key, folder) -> move.apply(folder));
    for (Option<List<String>> option :
        List.of(CleanupProperties.BORROWED_FOLDERS, CleanupProperties.ADOPTED_FOLDERS)) {
      option
          .find(table.properties())
          .map(folders -> TextListJson.write(Lists.transform(folders, this::moved)))
          .ifPresent(folders -> moved.put(option.key(), folders));
    }
    return moved;
  }

  private static boolean isRelative(String folder) {
    return !folder.startsWith("/") && Place.parse(folder).isEmpty();
  }

  private String requiredRest(String path) {
    return rest(path)
        .orElseThrow(
            () ->
                ErrorCode.INVALID_ARGUMENT.error(
                    "%s does not lie in source_prefix %s. Give a folder that holds all of the table.",
                    path, source));
  }

  private Optional<String> rest(String path) {
    Place prefix = spellings.literal(source);
    return Optional.of(spellings.literal(path))
        .filter(place -> prefix.is(place) || prefix.holds(place))
        .map(place -> place.path().substring(prefix.path().length()));
  }
}
