package io.serac.core.maintenance;

import com.google.common.base.Splitter;
import io.serac.core.catalog.FileSystemCatalog;
import io.serac.core.storage.Storage;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which files are orphans unless the table needs them.
 *
 * @param hintedVersion a filesystem table's readers start at this version and follow the numbers,
 *     so none from here on may be missing
 * @param index the folder of a record index in use, whose writers delete what it no longer needs
 */
public record OrphanRule(
    Ownership ownership,
    Neighbours neighbours,
    long olderThanMillis,
    long hintedVersion,
    @Nullable Place index)
    implements Serializable {
  static final String HINT = "version-hint.text";

  /** Throws if the file shows that another table lives here. An age of 0 is unknown. */
  boolean admits(Storage storage, String path, long modifiedMillis) {
    Place place = ownership.spellings().place(path);
    Optional<Place> home = ownership.homeOf(place);
    if (home.isEmpty()) {
      return false;
    }
    neighbours.check(storage, path, place);
    return modifiedMillis > 0
        && modifiedMillis < olderThanMillis
        && !Place.nameOf(path).equals(HINT)
        && (index == null || !ownership.spellings().place(Place.parentOf(path)).is(index))
        && FileSystemCatalog.versionOf(path) < hintedVersion
        && !isHidden(place.path().substring(home.get().path().length()));
  }

  /** As Hadoop hides them, except for the folders of a partition column such as {@code _day}. */
  private static boolean isHidden(String path) {
    return Place.nameOf(path).startsWith("_")
        || Splitter.on('/')
            .splitToStream(path)
            .anyMatch(
                name -> name.startsWith(".") || (name.startsWith("_") && !name.contains("=")));
  }
}
