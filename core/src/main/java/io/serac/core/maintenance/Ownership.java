package io.serac.core.maintenance;

import io.serac.core.catalog.FileSystemCatalog;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Answers "may Serac delete this file?" for expiry, orphan removal and PURGE. The innermost folder
 * that holds a file decides. A file in none was imported, and may be another table's.
 *
 * @param isBorrowing whether some of the table's files are only borrowed
 */
public record Ownership(
    Spellings spellings, List<Place> own, List<Place> borrowed, boolean isBorrowing)
    implements Serializable {

  /** Refuses a table none of whose files may be deleted. */
  public static Ownership of(TableMetadata table, Spellings spellings) {
    Optional<List<String>> borrowed = CleanupProperties.BORROWED_FOLDERS.find(table.properties());
    if (borrowed.isEmpty() && !TableProperties.GC_ENABLED.from(table.properties())) {
      throw ErrorCode.UNSAFE_CLEANUP.error(
          "Cannot delete files of the table at %s: %s is false, so other tables may share them."
              + " Set it to true if none does. The table can be dropped without PURGE.",
          table.location(), TableProperties.GC_ENABLED.key());
    }
    checkNotCopied(table, spellings);
    List<Place> own =
        Stream.concat(
                Stream.of(Locations.dataFolder(table), Locations.metadataFolder(table)),
                CleanupProperties.ADOPTED_FOLDERS
                    .find(table.properties())
                    .orElse(List.of())
                    .stream())
            .map(spellings::place)
            .toList();
    return new Ownership(
            spellings,
            own,
            borrowed.orElse(List.of()).stream().map(spellings::place).toList(),
            borrowed.isPresent())
        .including(table.location());
  }

  /** Why none of the table's files may be deleted, if that is so. */
  public static Optional<String> refusal(TableMetadata table, Spellings spellings) {
    try {
      of(table, spellings);
      return Optional.empty();
    } catch (SeracException e) {
      if (e.code() != ErrorCode.UNSAFE_CLEANUP && e.code() != ErrorCode.INVALID_OPTION) {
        throw e;
      }
      return Optional.ofNullable(e.getMessage());
    }
  }

  /** A filesystem table's folder that was copied still names the original's files as its own. */
  private static void checkNotCopied(TableMetadata table, Spellings spellings) {
    String file = table.file();
    if (file != null
        && FileSystemCatalog.versionOf(file) > 0
        && !spellings.place(table.location() + "/metadata").holds(spellings.place(file))) {
      throw ErrorCode.UNSAFE_CLEANUP.error(
          "Cannot delete files of the table in %s: it is a copy of the table at %s, and shares its"
              + " files. Make an independent copy with rewrite_table_path.",
          file, table.location());
    }
  }

  /** With a folder that the user vouches for, which cannot override the marker of borrowing. */
  Ownership including(String folder) {
    List<Place> more = Stream.concat(own.stream(), Stream.of(spellings.place(folder))).toList();
    return isBorrowing ? this : new Ownership(spellings, more, borrowed, false);
  }

  public boolean mayDelete(Place file) {
    return homeOf(file).isPresent();
  }

  boolean mayDeleteFolder(String folder) {
    Place place = spellings.place(folder);
    return mayDelete(place) && borrowed.stream().noneMatch(place::is) && !spellings.isLink(folder);
  }

  /** The innermost own folder that holds the file, unless a borrowed one is as near. */
  Optional<Place> homeOf(Place file) {
    int nearestBorrowed = innermost(borrowed, file).map(found -> found.path().length()).orElse(-1);
    return innermost(own, file).filter(home -> home.path().length() > nearestBorrowed);
  }

  private static Optional<Place> innermost(List<Place> folders, Place file) {
    return folders.stream()
        .filter(folder -> folder.holds(file))
        .max(Comparator.comparingInt(folder -> folder.path().length()));
  }
}
