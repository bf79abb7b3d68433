package io.serac.spark.migration;

import com.google.common.collect.Lists;
import io.serac.core.commit.Removal;
import io.serac.core.maintenance.Place;
import io.serac.core.maintenance.Spellings;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.migration.Borrowing;
import io.serac.core.migration.FileImport;
import io.serac.core.migration.Findings;
import io.serac.core.migration.FoundFile;
import io.serac.core.migration.PathHistory;
import io.serac.core.migration.SourceLink;
import io.serac.spark.source.LoadedTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings the rows of a source into a table, in one commit. Making one changes nothing. */
final class Import {
  private static final Logger LOG = LoggerFactory.getLogger(Import.class);
  private static final String HOW_TO_REWRITE = "Pass rewrite => true to copy the rows instead.";

  private final Source source;
  private final LoadedTable table;
  private final ImportSettings settings;
  private final Spellings spellings;
  private final Listing listing;
  private final Findings findings = new Findings();

  Import(Source source, LoadedTable table, ImportSettings settings) {
    this.source = source;
    this.table = table;
    this.settings = settings;
    spellings = spellingsOf(table);
    listing = source.list(new Lister(table.storage(), settings));
    findings.addAll(listing.findings());
  }

  static Spellings spellingsOf(LoadedTable table) {
    return Spellings.of(table.storage()::qualify);
  }

  /** Whether a source, perhaps under another name, still has the files that this found. */
  boolean isUpToDateWith(Source now) {
    return listing.hasSameFiles(now.list(new Lister(table.storage(), settings)));
  }

  /**
   * For a table that the commit creates.
   *
   * @param laterName of the source, from the commit on
   * @param beforeCommit runs once nothing but the commit is left to do
   */
  Report create(String laterName, Runnable beforeCommit) {
    new Borrowing(table.metadata(), spellings).checkApartFrom(source.name(), listing.folders());
    NewTable.noteLosses(source, table.schema(), findings);
    if (!settings.rewrites()) {
      return inPlace(Optional.of(laterName), beforeCommit);
    }
    RowCopy copy = planCopy();
    if (settings.isDryRun()) {
      return preview(copy);
    }
    check();
    List<ContentFile> files = copy.write();
    new ImportCommit(table, files, files, Removal.none(), summary()).run(beforeCommit);
    return Report.of(files, findings);
  }

  /** For a table that exists. */
  Report append(String sqlName, Supplier<TableMetadata> latest) {
    if (!settings.rewrites()) {
      boolean isWhole = settings.filter().isEmpty() && Sync.lackingColumns(source, table).isEmpty();
      return inPlace(Optional.of(source.name()).filter(name -> isWhole), () -> {});
    }
    history();
    RowCopy copy = planCopy();
    if (settings.isDryRun()) {
      return preview(copy);
    }
    check();
    Map<String, String> summary = copy.append(sqlName, latest);
    ToLongFunction<String> count = key -> Long.parseLong(summary.getOrDefault(key, "0"));
    return new Report(
        count.applyAsLong("added-data-files"),
        count.applyAsLong("added-records"),
        count.applyAsLong("added-files-size"),
        count.applyAsLong("changed-partition-count"),
        List.of(),
        findings.notes());
  }

  private RowCopy planCopy() {
    findings.allowRewrite();
    return new RowCopy(source, table, settings.filter(), findings);
  }

  private Report preview(RowCopy copy) {
    return new Report(
        listing.files().size(),
        copy.count(),
        listing.bytes(),
        listing.files().stream().map(Listing.File::values).distinct().count(),
        findings.obstacles(),
        findings.notes());
  }

  private Report inPlace(Optional<String> followed, Runnable beforeCommit) {
    List<FoundFile> found = Placement.of(source, listing, table.metadata(), findings);
    Inspection inspection = Inspection.of(source, found, table, settings);
    findings.addAll(inspection.findings());
    Set<String> duplicates = history().live();
    Report report = Report.of(inspection.files(), findings);
    if (settings.isDryRun()) {
      return report;
    }
    check();
    String folder = Locations.dataFolder(table.metadata());
    AddedFiles added =
        AddedFiles.of(
            inspection.files(),
            duplicates,
            file -> folder + "/" + UUID.randomUUID() + "-" + Place.nameOf(file.path()),
            table.storage(),
            settings.threads());
    List<String> paths = added.borrowedPaths();
    SourceLink link = followed.map(name -> SourceLink.of(name, paths, found)).orElse(null);
    new ImportCommit(table, added.all(), added.copies(), Removal.none(), summary())
        .after(
            new FileImport(spellings, paths, listing.folders(), inspection.spellings(), link, null))
        .run(beforeCommit);
    return report;
  }

  /** Reports the files that the table has, or has had. */
  private PathHistory history() {
    PathHistory history =
        PathHistory.of(
            table.planner(), spellings, Lists.transform(listing.files(), Listing.File::path));
    if (settings.checksDuplicates()) {
      history.reportLive(findings);
    }
    history.reportRemoved(findings);
    return history;
  }

  private void check() {
    check(source, findings, HOW_TO_REWRITE);
  }

  static void check(Source source, Findings findings, String howToRewrite) {
    findings.check(source.name(), howToRewrite);
    findings.notes().forEach(note -> LOG.warn("Importing {}: {}", source.name(), note));
  }

  private Map<String, String> summary() {
    return ImportCommit.summary(source, listing);
  }
}
