package io.serac.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.metadata.TableMetadata;
import io.serac.core.toy.FoundRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks that a row keeps its id for life, and that no other row ever gets it. */
final class RowIdAudit {
  private final Map<String, Long> idByTag = new HashMap<>();
  private final Map<Long, String> tagById = new HashMap<>();

  void check(TableMetadata table, List<FoundRow> rows) {
    boolean hasLineage = table.currentSnapshot().orElseThrow().firstRowId() != null;
    for (FoundRow found : rows) {
      String tag = found.row().tag();
      Long id = found.rowId();
      assertThat(id != null).as("%s has a row id", tag).isEqualTo(hasLineage);
      if (id != null) {
        assertThat(id)
            .as("the row id of %s", tag)
            .isEqualTo(idByTag.computeIfAbsent(tag, first -> id))
            .isLessThan(table.nextRowId());
        assertThat(tag)
            .as("the row of id %d", id)
            .isEqualTo(tagById.computeIfAbsent(id, first -> tag));
      }
    }
  }
}
