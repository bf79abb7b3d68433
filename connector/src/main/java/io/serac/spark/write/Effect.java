package io.serac.spark.write;

import io.serac.core.commit.Command;
import io.serac.core.commit.Isolation;
import io.serac.core.commit.ReadSet;
import io.serac.core.commit.Removal;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import java.util.List;
import java.util.Map;

/** What a write does to the table beside adding its files. */
public interface Effect {
  Effect APPEND =
      (commit, files) ->
          commit.commit(
              Command.APPEND,
              Isolation.SNAPSHOT,
              ReadSet.of(null, Filter.noRows()),
              files,
              Removal.none(),
              Map.of());

  void commit(PendingCommit commit, List<ContentFile> files);
}
