package io.serac.it.crash;

import java.util.Map;
import java.util.function.Consumer;

/**
 * One statement of a writer.
 *
 * @param kind the command's or procedure's name
 * @param effect what it does to the writer's rows in the table, as values by id
 */
record Step(String kind, String table, String sql, Consumer<Map<Long, Long>> effect) {}
