package io.serac.spark.rowlevel;

import io.serac.core.commit.Operation;
import io.serac.core.commit.Staging;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.Option;
import io.serac.core.option.Parser;
import io.serac.core.scan.ScanPlan;
import io.serac.core.storage.Storage;
import io.serac.core.type.Field;
import io.serac.spark.read.Narrowing;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.source.Setting;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a MERGE knows of its source's keys. They are noted as the source passes into the join. If
 * the source is cheap beside the target, they are also previewed by a query of their own, to prune
 * the target's scan.
 *
 * <p>No source is trusted to give the same rows twice: if the join saw a key that the preview did
 * not, nothing is committed and the statement runs again without pruning.
 */
public final class MergeKeys implements Narrowing {
  public static final Option<Boolean> PRUNING =
      new Option<>(
          "spark.serac.mergePruning.enabled",
          "true",
          Parser.BOOLEAN,
          "Reads a MERGE's source keys first, and then only the target rows that have them.");
  public static final Option<Long> MIN_TARGET_ROWS =
      new Option<>(
          "spark.serac.mergePruning.minTargetRows",
          "100000",
          Parser.NON_NEGATIVE_LONG,
          "A target of fewer rows is read whole.");

  /** A source whose inputs are this small is previewed even if the target is smaller. */
  private static final long CHEAP_SOURCE_BYTES = 32 << 20;

  private final SourceKeys noted;
  private final Preview preview;
  private final boolean prunes = Setting.fromSession(PRUNING);
  private final long minTargetRows = Setting.fromSession(MIN_TARGET_ROWS);
  private volatile @Nullable SourceKeys previewed;
  private volatile boolean misled;

  public interface Preview {
    /** Reads the source's keys, unless it is known to vary or its inputs are larger than this. */
    Optional<SourceKeys> read(long maxInputBytes);
  }

  public MergeKeys(SourceKeys noted, Preview preview) {
    this.noted = noted;
    this.preview = preview;
  }

  public SourceKeys noted() {
    return noted;
  }

  @Override
  public synchronized Filter of(ScanPlan planned) {
    long rows = planned.files().stream().mapToLong(file -> file.file().recordCount()).sum();
    if (!prunes || misled || rows < minTargetRows) {
      return Filter.allRows();
    }
    SourceKeys keys =
        previewed == null
            ? preview.read(Math.max(CHEAP_SOURCE_BYTES, planned.bytes())).orElse(null)
            : previewed;
    previewed = keys;
    return keys == null ? Filter.allRows() : keys.filter();
  }

  @Override
  public Optional<Collection<List<Object>>> tuples(List<Field> columns) {
    return Optional.ofNullable(previewed).flatMap(keys -> keys.tuples(columns));
  }

  /** The table, with a commit that refuses what was joined to a wrongly pruned target. */
  public LoadedTable guard(LoadedTable table) {
    return table.committingWith(
        change ->
            table
                .committer()
                .commit(
                    new Operation() {
                      @Override
                      public Proposal plan(TableMetadata base, Staging staging) {
                        checkPreview(table.name());
                        return change.plan(base, staging);
                      }

                      @Override
                      public void discard(Storage storage) {
                        change.discard(storage);
                      }
                    }));
  }

  private void checkPreview(String tableName) {
    SourceKeys keys = previewed;
    if (keys != null && !keys.covers(noted)) {
      previewed = null;
      misled = true;
      throw ErrorCode.UNSTABLE_SOURCE.error(
          "The source of a MERGE into %s gave other keys when it was read again. Nothing was committed. Cache it, or set %s to false.",
          tableName, PRUNING.key());
    }
  }
}
