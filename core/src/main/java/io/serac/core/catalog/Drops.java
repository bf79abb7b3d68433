package io.serac.core.catalog;

import java.util.List;

/** A catalog's memory of the tables that were dropped without PURGE. */
public interface Drops {
  List<DroppedTable> named(TableName name);

  List<DroppedTable> all();
}
