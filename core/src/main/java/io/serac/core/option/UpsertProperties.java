package io.serac.core.option;

/** The table properties of a keyed table. */
public final class UpsertProperties {
  public enum Merge {
    REPLACE,
    PARTIAL
  }

  public static final Option<Boolean> ENABLED =
      new Option<>(
          "serac.upsert.enabled",
          "false",
          Parser.BOOLEAN,
          "Makes every INSERT, append and stream batch an upsert by the primary key.");
  public static final Option<String> ORDER_BY =
      new Option<>(
          "serac.upsert.order-by",
          null,
          Parser.TEXT,
          "The column whose highest value wins. On a tie, or without one, the later write wins.");
  public static final Option<String> DELETE_COLUMN =
      new Option<>(
          "serac.upsert.delete-column",
          null,
          Parser.TEXT,
          "A boolean column. A written row in which it is true deletes its key.");
  public static final Option<Long> REMEMBER_DELETES =
      new Option<>(
          "serac.upsert.remember-deletes",
          "604800000",
          Parser.NON_NEGATIVE_LONG,
          "How long a delete keeps an older update from bringing its row back: 7 days.");
  public static final Option<Merge> MERGE =
      new Option<>(
          "serac.upsert.merge",
          "replace",
          Parser.oneOf(Merge.class),
          "With `partial`, a NULL in a written row keeps the stored value.");

  private UpsertProperties() {}
}
