package io.serac.core.maintenance;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.serac.core.catalog.FileSystemCatalog;
import io.serac.core.error.ErrorCode;
import io.serac.core.keyed.Keying;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import io.serac.core.type.Bytes;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes old files that no snapshot of a table reaches.
 *
 * @param location where to look, if not in the table's folder
 * @param maxPaths how many of the files the result names
 */
public record Orphans(
    Cleanup cleanup,
    Optional<String> location,
    Optional<Instant> olderThan,
    Sweep.Mismatch mismatch,
    int maxPaths) {
  private static final Logger LOG = LoggerFactory.getLogger(Orphans.class);
  private static final Duration DEFAULT_AGE = Duration.ofDays(3);
  private static final Duration LEAST_AGE = Duration.ofHours(24);

  public Orphans {
    if (location.filter(String::isBlank).isPresent()) {
      throw ErrorCode.INVALID_ARGUMENT.error("location is empty. Name a folder, or leave it out.");
    }
  }

  /** Sweeps those files below a folder that the rule admits. */
  public interface Search {
    Tally sweep(Sweep sweep, FileSet.Below files, Supplier<List<FileSet>> needed);
  }

  /** Finds the files by listing the folder. */
  public Tally remove(Supplier<TableMetadata> latest) {
    return remove(
        latest, (sweep, files, needed) -> cleanup.sweeper().sweep(sweep, List.of(files), needed));
  }

  public Tally remove(Supplier<TableMetadata> latest, Search search) {
    long cutoff = cutoffMillis();
    return Cleanup.onLatest(
        latest,
        table -> {
          String folder =
              CharMatcher.is('/')
                  .trimTrailingFrom(
                      cleanup.spellings().qualified(location.orElse(table.location())));
          Ownership ownership = cleanup.ownership(table).including(folder);
          Neighbours neighbours = Neighbours.of(table, cleanup.spellings());
          if (!cleanup.spellings().place(folder).is(neighbours.location())) {
            neighbours.checkAbove(cleanup.environment().storage(), folder, new HashSet<>());
          }
          LOG.info("Looking for orphans in {}", folder);
          OrphanRule rule =
              new OrphanRule(
                  ownership,
                  neighbours,
                  cutoff,
                  hintedVersion(table),
                  Keying.isKeyed(table)
                      ? cleanup.spellings().place(Locations.indexFolder(table))
                      : null);
          Tally tally =
              search.sweep(
                  new Sweep(ownership, mismatch, cleanup.effect(), maxPaths),
                  new FileSet.Below(folder, rule),
                  () -> neededBy(Cleanup.sameAs(table, latest).get()));
          return cleanup.report(table, tally);
        });
  }

  private long cutoffMillis() {
    Instant now = Instant.ofEpochMilli(cleanup.environment().time().nowMillis());
    Instant cutoff = olderThan.orElse(now.minus(DEFAULT_AGE));
    if (cutoff.isAfter(now.minus(LEAST_AGE))) {
      throw ErrorCode.UNSAFE_CLEANUP.error(
          "older_than must be at least 24 hours ago: younger files may belong to a statement that"
              + " is still running.");
    }
    return cutoff.toEpochMilli();
  }

  private long hintedVersion(TableMetadata table) {
    String file = table.file();
    long current = file == null ? 0 : FileSystemCatalog.versionOf(file);
    if (file == null || current == 0) {
      return Long.MAX_VALUE;
    }
    Storage storage = cleanup.environment().storage();
    String hint = Place.parentOf(file) + "/" + OrphanRule.HINT;
    Long hinted =
        storage.exists(hint)
            ? Longs.tryParse(
                Bytes.wrap(storage.read(hint, Storage.UNKNOWN_LENGTH)).toString().strip())
            : null;
    return hinted == null || hinted < 1 ? current : Math.min(hinted, current);
  }

  private List<FileSet> neededBy(TableMetadata table) {
    Collection<Manifest> manifests = cleanup.manifests().of(table.snapshots().values()).values();
    List<TableFile> versions =
        Lists.transform(
            TableFile.versionsOf(table), file -> new TableFile(file, TableFile.Kind.OTHER));
    return Stream.of(
            FileSet.named(versions),
            Manifests.withMetadata(table, manifests),
            Manifests.needed(table, manifests))
        .flatMap(List::stream)
        .toList();
  }
}
