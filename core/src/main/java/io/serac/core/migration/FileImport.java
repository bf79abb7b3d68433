package io.serac.core.migration;

import com.google.common.collect.SetMultimap;
import io.serac.core.codec.NameMappingJson;
import io.serac.core.commit.Operation;
import io.serac.core.commit.Staging;
import io.serac.core.define.Alteration;
import io.serac.core.define.Change;
import io.serac.core.define.TableChanges;
import io.serac.core.error.ErrorCode;
import io.serac.core.maintenance.Spellings;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What must hold for another table's files to enter a table, and what the table records of them. It
 * goes before the change that adds the files, in the same commit.
 *
 * @param folders hold all the files
 * @param names each field's spellings in the files, by its id
 * @param link null if the table will not hold all of the source
 * @param synced the link that a sync was planned on; null for any other import
 */
public record FileImport(
    Spellings spellings,
    List<String> paths,
    Collection<String> folders,
    SetMultimap<Integer, String> names,
    @Nullable SourceLink link,
    @Nullable SourceLink synced)
    implements Operation {

  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    PathHistory history = PathHistory.of(staging.environment().planner(base), spellings, paths);
    if (!history.live().isEmpty()
        || !history.removed().isEmpty()
        || (synced != null && !SourceLink.in(base).equals(Optional.of(synced)))) {
      throw ErrorCode.COMMIT_CONFLICT.error(
          "Another statement imported files into the table at %s first. Nothing was committed; run"
              + " this one again.",
          base.location());
    }
    Borrowing borrowing = new Borrowing(base, spellings);
    List<Change> changes = new ArrayList<>(borrowing.borrow(folders));
    String mapping = NameMappingJson.write(ColumnNames.of(base, true).spelling(names));
    changes.add(TableChanges.setProperty(TableProperties.NAME_MAPPING.key(), mapping));
    // With files from two imports, nothing tells which are the source's.
    changes.addAll(
        link != null && (synced != null || borrowing.isFirst()) ? link.record() : SourceLink.cut());
    return new Alteration(changes).plan(base, staging);
  }
}
