package io.serac.spark.read;

import io.serac.core.filter.Filter;
import io.serac.core.scan.ScanPlan;
import io.serac.core.type.Field;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A filter that takes work to find, and so is asked for only when a scan's tasks are about to run.
 */
public interface Narrowing {
  /** Passes at least the rows, among those planned, that the statement needs. */
  Filter of(ScanPlan planned);

  /**
   * After {@link #of}: the values that the needed rows have in these columns together, if known.
   */
  Optional<Collection<List<Object>>> tuples(List<Field> columns);
}
