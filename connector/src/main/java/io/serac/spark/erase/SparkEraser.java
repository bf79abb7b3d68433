package io.serac.spark.erase;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.serac.core.commit.DeleteFiles;
import io.serac.core.erase.Eraser;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.scan.Bins;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.transform.Transform;
import io.serac.core.type.Schema;
import io.serac.spark.compat.Jobs;
import io.serac.spark.read.DeletedRows;
import io.serac.spark.read.FileSource;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.FileCopier;
import io.serac.spark.write.TableDeleteFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Does an erasure's work on rows as Spark jobs. */
public final class SparkEraser implements Eraser {
  private static final CaseInsensitiveStringMap NO_OPTIONS = CaseInsensitiveStringMap.empty();
  private static final long BYTES_PER_TASK = 128 << 20;
  private static final long OPENING_COST = 1 << 20;

  private final LoadedTable table;
  private final RowSearch search;

  public SparkEraser(LoadedTable table, String condition) {
    this.table = table;
    this.search =
        new RowSearch(FileSource.of(table, NO_OPTIONS), Reading.allOf(table.metadata(), condition));
  }

  @Override
  public Filter filter() {
    return Filter.or(Lists.transform(search.readings(), reading -> reading.filter().filter()));
  }

  @Override
  public Set<Integer> fieldIds() {
    return search.readings().stream().flatMap(each -> each.fieldIds().stream()).collect(toSet());
  }

  @Override
  public List<Eraser.Finding> search(List<ContentFile> files) {
    RowSearch shipped = search;
    return forEach(Lists.transform(files, PlannedFile::of), file -> shipped.search(file.file()));
  }

  @Override
  public Set<String> deletesWithKeys(List<PlannedFile> files) {
    return forEach(files, search::deletesWithKeys).stream().flatMap(List::stream).collect(toSet());
  }

  @Override
  public List<Boolean> loseRows(List<PlannedFile> files) {
    FileSource source = search.source();
    return forEach(files, file -> !DeletedRows.of(source, Split.whole(file)).isEmpty());
  }

  @Override
  public List<Copy> copy(Schema schema, List<PlannedFile> files) {
    RowSearch shipped = search.under(schema);
    Map<Integer, FileCopier> copiers = new HashMap<>();
    for (PlannedFile file : files) {
      copiers.computeIfAbsent(file.file().partition().specId(), id -> copierFor(schema, id));
    }
    Function<PlannedFile, Copy> task =
        file -> {
          Positions matches = shipped.matches(file.file());
          Positions deleted = DeletedRows.of(shipped.source(), Split.whole(file));
          long erased = matches.minus(deleted).size();
          deleted.addAll(matches);
          FileCopier copier = requireNonNull(copiers.get(file.file().partition().specId()));
          return new Copy(
              copier.copy(List.of(new FileCopier.Input(file.withDeletes(List.of()), deleted))),
              erased);
        };
    return Jobs.run(() -> Jobs.map(files, task));
  }

  /**
   * Every row is encoded anew, since a copied chunk brings its dictionary, statistics and bloom
   * filter along. A file keeps its partition, unless the schema lacks a column of it.
   */
  private FileCopier copierFor(Schema schema, int specId) {
    TableMetadata metadata = table.metadata();
    PartitionSpec spec =
        Stream.concat(
                Stream.of(metadata.spec(specId), metadata.spec()),
                metadata.specs().values().stream())
            .filter(each -> each.fields().stream().allMatch(field -> isComputable(field, schema)))
            .findFirst()
            .orElseThrow(
                () ->
                    ErrorCode.INVALID_PARTITIONING.error(
                        "No partitioning of %s can be written with its schema %d. Drop the tags that have it.",
                        table.name(), schema.id()));
    TableMetadata view =
        Proposal.of(new Update.SetDefaultSpec(spec.id()))
            .applyTo(metadata, metadata.lastUpdatedMillis());
    LoadedTable target =
        new LoadedTable(
            table.name(), view, new Pin(schema, null, null), table.storage(), table.committer());
    return FileCopier.of(target, NO_OPTIONS).encodingAll();
  }

  private static boolean isComputable(PartitionField field, Schema schema) {
    return field.isDropped()
        || (schema.find(field.sourceId()).isPresent()
            && !(field.transform() instanceof Transform.Unknown));
  }

  @Override
  public DeleteFiles deleteFiles() {
    return new TableDeleteFiles(table, NO_OPTIONS);
  }

  private static <R> List<R> forEach(List<PlannedFile> files, Function<PlannedFile, R> work) {
    List<List<PlannedFile>> tasks =
        Bins.pack(
            files.stream().map(PlannedFile::withoutStats).toList(),
            file -> Math.max(OPENING_COST, file.file().sizeInBytes()),
            BYTES_PER_TASK,
            1);
    Function<List<PlannedFile>, List<R>> task =
        batch -> {
          List<R> results = new ArrayList<>();
          for (PlannedFile file : batch) {
            results.add(work.call(file));
          }
          return results;
        };
    return Jobs.run(() -> Jobs.map(tasks, task)).stream().flatMap(List::stream).toList();
  }
}
