package io.serac.spark.compaction;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import io.serac.core.commit.Compaction;
import io.serac.core.commit.Compaction.Group;
import io.serac.core.compaction.CompactionOptions;
import io.serac.core.compaction.FileChooser;
import io.serac.core.compaction.FileSizes;
import io.serac.core.compaction.RowOrder;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.scan.PlannedFile;
import io.serac.spark.compat.Jobs;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.TableDeleteFiles;
import io.serac.spark.write.WriteOptions;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One call of {@code rewrite_data_files}: it plans, runs the jobs, commits, and tries again where
 * it gave way.
 */
public final class DataCompaction {
  private static final Logger LOG = LoggerFactory.getLogger(DataCompaction.class);

  /** How often files that gave way to a writer are tried again. */
  private static final int RETRIES = 6;

  /** Each retry but the first cuts its groups into this many, so that fewer meet a writer. */
  private static final int CUTS = 4;

  private final Supplier<LoadedTable> loader;
  private final LoadedTable first;
  private final Filter where;
  private final RowOrder order;
  private final Map<String, String> options;
  private final FileChooser chooser;
  private Result result = new Result(0, 0, 0, 0, 0);
  private boolean sharedDeletes;
  private int failedSteps;

  /** The columns of the procedure's result. */
  public record Result(
      int rewrittenFiles,
      int addedFiles,
      long rewrittenBytes,
      int failedFiles,
      int removedDeleteFiles) {
    Result plus(Result other) {
      return new Result(
          rewrittenFiles + other.rewrittenFiles,
          addedFiles + other.addedFiles,
          rewrittenBytes + other.rewrittenBytes,
          failedFiles + other.failedFiles,
          removedDeleteFiles + other.removedDeleteFiles);
    }
  }

  /**
   * Plans nothing yet.
   *
   * @param table the version that {@code where} and {@code order} were bound to
   * @param loader gives the latest version of the same branch
   */
  public DataCompaction(
      LoadedTable table,
      Supplier<LoadedTable> loader,
      Filter where,
      RowOrder order,
      Map<String, String> options) {
    this.first = table;
    this.loader = loader;
    this.where = where;
    this.order = order;
    this.options = options;
    int specId =
        CompactionOptions.OUTPUT_SPEC.find(options).orElse(table.metadata().defaultSpecId());
    if (!table.metadata().specs().containsKey(specId)) {
      throw ErrorCode.INVALID_OPTION.error(
          "%s is %d, but the specs of %s are %s.",
          CompactionOptions.OUTPUT_SPEC.key(),
          specId,
          table.name(),
          table.metadata().specs().keySet());
    }
    long target = WriteOptions.TARGET_FILE_SIZE.from(table, CaseInsensitiveStringMap.empty());
    this.chooser = new FileChooser(options, FileSizes.of(options, target), specId);
  }

  /** What {@link #run} would do, with an estimate of the new files. */
  public Result preview() {
    Result expected = new Result(0, 0, 0, 0, 0);
    for (List<PlannedFile> unit :
        new GroupJobs(first, order, chooser).units(chooser.groups(first.files(where)))) {
      long deletes =
          unit.stream()
              .flatMap(file -> file.deletes().stream())
              .filter(PlannedFile.PlannedDelete::exclusive)
              .count();
      long bytes = FileChooser.bytes(unit);
      expected =
          expected.plus(
              new Result(unit.size(), chooser.sizes().filesFor(bytes), bytes, 0, (int) deletes));
    }
    return expected;
  }

  public Result run() {
    return run(chooser.groups(first.files(where)));
  }

  /** Rewrites groups that the caller has chosen, each of one partition. */
  public Result run(List<List<PlannedFile>> groups) {
    LoadedTable table = first;
    List<List<PlannedFile>> pending = rewrite(table, groups, steps());
    for (int retry = 0; retry < RETRIES && !pending.isEmpty(); retry++) {
      table = loader.get();
      if (!Objects.equals(table.metadata().uuid(), first.metadata().uuid())
          || !table.schema().equals(first.schema())) {
        break;
      }
      LOG.info(
          "Compacting {}: {} groups gave way to writers, and are tried again",
          table.name(),
          pending.size());
      pending = rewrite(table, survivors(table, pending, retry == 0 ? 1 : CUTS), 1);
    }
    int removed = 0;
    if (sharedDeletes || CompactionOptions.REMOVE_DANGLING.from(options)) {
      removed =
          (int)
              DeleteCompactions.of(table, live -> List.of())
                  .commit(table.committer()::commit)
                  .removedFiles();
    }
    return result.plus(new Result(0, 0, 0, pending.stream().mapToInt(List::size).sum(), removed));
  }

  private int steps() {
    return CompactionOptions.PARTIAL_PROGRESS.from(options)
        ? CompactionOptions.MAX_COMMITS.from(options)
        : 1;
  }

  /**
   * The files that writers have left in place, as they are now. New files could be next to change.
   */
  private List<List<PlannedFile>> survivors(
      LoadedTable table, List<List<PlannedFile>> groups, int cuts) {
    Map<String, PlannedFile> live = new HashMap<>();
    table.files(where).forEach(file -> live.put(file.path(), file));
    List<List<PlannedFile>> left = new ArrayList<>();
    for (List<PlannedFile> group : groups) {
      List<PlannedFile> files =
          group.stream().map(file -> live.get(file.path())).filter(Objects::nonNull).toList();
      Lists.partition(files, Math.max(2, IntMath.divide(files.size(), cuts, RoundingMode.CEILING)))
          .forEach(part -> left.add(List.copyOf(part)));
    }
    return left;
  }

  /** Returns the inputs of the groups that gave way. */
  private List<List<PlannedFile>> rewrite(
      LoadedTable table, List<List<PlannedFile>> groups, int steps) {
    GroupJobs jobs = new GroupJobs(table, order, chooser);
    List<List<PlannedFile>> units = jobs.units(groups);
    List<List<PlannedFile>> gaveWay = new ArrayList<>();
    int done = 0;
    for (List<List<PlannedFile>> step :
        Lists.partition(
            units, Math.max(1, IntMath.divide(units.size(), steps, RoundingMode.CEILING)))) {
      LOG.info(
          "Compacting {}: groups {} to {} of {}",
          table.name(),
          done + 1,
          done + step.size(),
          units.size());
      done += step.size();
      try {
        commit(table, jobs.run(step)).forEach(group -> gaveWay.add(group.inputs()));
      } catch (Exception e) { // Spark throws its checked exception undeclared
        if (!mayGoOnAfter(e)) {
          throw e;
        }
        LOG.warn("Compacting {}: a step failed, and its files stay as they are", table.name(), e);
        result = result.plus(new Result(0, 0, 0, step.stream().mapToInt(List::size).sum(), 0));
      }
    }
    return gaveWay;
  }

  private boolean mayGoOnAfter(Exception failure) {
    return CompactionOptions.PARTIAL_PROGRESS.from(options)
        && !LoadedTable.Committer.mayHaveCommitted(failure)
        && !Jobs.wasCancelled(failure)
        && ++failedSteps <= CompactionOptions.MAX_FAILED_COMMITS.from(options);
  }

  private List<Group> commit(LoadedTable table, List<Group> groups) {
    CaseInsensitiveStringMap none = CaseInsensitiveStringMap.empty();
    Compaction.Outcome outcome =
        new Compaction(
                table.metadata(),
                table.writableBranch(),
                requireNonNull(table.pin().snapshot()),
                groups,
                CompactionOptions.KEEP_SEQUENCE_NUMBER.from(options),
                new TableDeleteFiles(table, none),
                WriteOptions.summary(none))
            .commit(table.committer()::commit, table.storage());
    for (Group group : outcome.committed()) {
      result =
          result.plus(
              new Result(
                  group.inputs().size(),
                  group.outputs().size(),
                  FileChooser.bytes(group.inputs()),
                  0,
                  0));
      sharedDeletes |=
          group.inputs().stream()
              .flatMap(file -> file.deletes().stream())
              .anyMatch(delete -> !delete.exclusive());
    }
    result = result.plus(new Result(0, 0, 0, 0, outcome.removedDeleteFiles()));
    return outcome.gaveWay();
  }
}
