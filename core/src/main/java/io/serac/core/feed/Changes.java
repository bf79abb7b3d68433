package io.serac.core.feed;

import io.serac.core.scan.ChangedRows;
import java.util.List;

/** The files, or some of them, in which a step changed rows. */
public record Changes(Step step, List<ChangedRows> rows) {}
