package io.serac.spark.migration;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.serac.core.commit.Removal;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.maintenance.Spellings;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.migration.ColumnNames;
import io.serac.core.migration.FileImport;
import io.serac.core.migration.Findings;
import io.serac.core.migration.FoundFile;
import io.serac.core.migration.MigrationProperties;
import io.serac.core.migration.SourceLink;
import io.serac.core.migration.SyncPlan;
import io.serac.spark.source.LoadedTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Catches a table up with the source that it was imported from. */
public final class Sync {
  private Sync() {}

  public record Outcome(long addedFiles, long removedFiles) {}

  public static Outcome run(LoadedTable table, ImportSettings settings) {
    TableMetadata metadata = table.metadata();

    SourceLink link = SourceLink.in(metadata).orElseThrow(() -> unlinked(table));
    Source source = Source.open(link.source(), Optional.of(table.schema().struct()));
    checkNotReplaced(source, table);
    Listing listing = source.list(new Lister(table.storage(), settings));
    Findings findings = listing.findings();
    for (String column : lackingColumns(source, table)) {
      findings.add(
          Findings.Kind.OBSTACLE,
          "the source has a new column " + column + ", which ALTER TABLE can add");
    }
    List<FoundFile> found = Placement.of(source, listing, metadata, findings);
    Spellings spellings = Import.spellingsOf(table);
    SyncPlan plan = SyncPlan.of(table.planner(), spellings, link, found);
    Inspection inspection = Inspection.of(source, plan.fresh(), table, settings);
    findings.addAll(inspection.findings());
    Import.check(source, findings, "Take a new snapshot with rewrite => true.");
    Outcome outcome = new Outcome(inspection.files().size(), plan.vanished().size());
    if (inspection.files().isEmpty() && plan.vanished().isEmpty()) {
      return outcome;
    }

    Map<String, FoundFile> byPath = Maps.uniqueIndex(plan.fresh(), FoundFile::path);
    AddedFiles added =
        AddedFiles.of(
            inspection.files(),
            plan.reused(),
            file ->
                SyncPlan.copyPath(
                    metadata, requireNonNull(byPath.get(file.path())), UUID.randomUUID()),
            table.storage(),
            settings.threads());

    List<String> all =
        ImmutableList.copyOf(
            Iterables.concat(plan.kept(), Lists.transform(added.all(), ContentFile::path)));
    FileImport rules =
        new FileImport(
            spellings,
            added.borrowedPaths(),
            listing.folders(),
            inspection.spellings(),
            SourceLink.of(link.source(), all, found),
            link);
    new ImportCommit(
            table,
            added.all(),
            added.copies(),
            new Removal.WholeFiles(plan.vanished()),
            ImportCommit.summary(source, listing))
        .after(rules)
        .run(() -> {});
    return outcome;
  }

  /** Following a stranger under the backup's name would exchange all the table's rows. */
  private static void checkNotReplaced(Source source, LoadedTable table) {
    TableMetadata metadata = table.metadata();
    Optional<String> backup = MigrationProperties.BACKUP_TABLE.find(metadata.properties());
    if (backup.equals(Optional.of(source.name()))
        && source.entry().map(Backup::new).filter(found -> found.isOf(metadata)).isEmpty()) {
      throw ErrorCode.MIGRATION_REFUSED.error(
          "The backup of %s is gone, and %s is now another table. Use add_files for its rows.",
          table.name(), source.name());
    }
  }

  /** The source's columns that the table has never had. */
  static List<String> lackingColumns(Source source, LoadedTable table) {
    ColumnNames names = ColumnNames.of(table.metadata(), Names.isCaseSensitive());
    return Stream.of(source.schema().fieldNames()).filter(name -> !names.knows(name)).toList();
  }

  private static SeracException unlinked(LoadedTable table) {
    return ErrorCode.MIGRATION_REFUSED.error(
        "%s follows no source. That takes one import of a whole source in place, and ends with"
            + " another import or adopt_files. Use add_files for new partitions.",
        table.name());
  }
}
