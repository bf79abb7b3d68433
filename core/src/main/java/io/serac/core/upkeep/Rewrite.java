package io.serac.core.upkeep;

import io.serac.core.compaction.FileChooser;
import io.serac.core.compaction.RowOrder;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.PlannedFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Rewrites groups of data files, as far as the budget reaches.
 *
 * @param groups each with its most rewarding files first
 * @param leastFiles a smaller part of a group is not worth rewriting
 */
record Rewrite(Patient patient, List<List<PlannedFile>> groups, int leastFiles) implements Remedy {
  int fileCount() {
    return groups.stream().mapToInt(List::size).sum();
  }

  @Override
  public Outcome apply(long budget) {
    List<List<PlannedFile>> chosen = new ArrayList<>();
    long spent = 0;
    for (List<PlannedFile> group : groups) {
      List<PlannedFile> part = within(group, budget - spent);
      if (part.size() >= leastFiles) {
        chosen.add(part);
        spent += FileChooser.bytes(part);
      }
    }
    if (chosen.isEmpty()) {
      return Outcome.overBudget(groups.stream().mapToLong(FileChooser::bytes).sum(), budget);
    }
    TableMetadata table = patient.table();
    RowOrder order = patient.isAutomatic() ? RowOrder.NONE : RowOrder.of(table);
    Workshop.Rewritten result = patient.shop().rewrite(table, chosen, order);
    String did = "Rewrote " + result.inputs() + " files as " + result.outputs() + ".";
    int left = fileCount() - result.inputs();
    if (left <= 0) {
      return Outcome.done(spent, did);
    }
    boolean wasCut = chosen.stream().mapToInt(List::size).sum() < fileCount();
    return new Outcome(
        Action.PARTIAL,
        spent,
        did + " " + left + (wasCut ? " did not fit max_bytes." : " are left for another run."));
  }

  /** The oldest first, so that rows which arrived together stay together. */
  private static List<PlannedFile> within(List<PlannedFile> group, long budget) {
    List<PlannedFile> part = new ArrayList<>();
    long left = budget;
    for (PlannedFile file : group) {
      left -= file.file().sizeInBytes();
      if (left < 0) {
        break;
      }
      part.add(file.withoutStats());
    }
    part.sort(Comparator.comparingLong(file -> file.entry().dataSequenceNumber()));
    return part;
  }
}
