package io.serac.core.commit;

/** Which concurrent commits make a statement fail. {@link ConflictRule} has the table. */
public enum Isolation {
  /** Any that changed which rows the statement would have read. */
  SERIALIZABLE,
  /** Only those that changed the rows that the statement changes. */
  SNAPSHOT
}
