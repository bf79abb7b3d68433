package io.serac.spark.call;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.spark.catalog.Tables;
import io.serac.spark.read.LocalRows;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.procedures.BoundProcedure;
import org.apache.spark.sql.connector.catalog.procedures.ProcedureParameter;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.StructType;
import scala.Function1;

/** A catalog's procedures, as Spark asks for them. */
public record Routines(CatalogPlugin catalog, Tables tables) {
  private static final String[] SYSTEM = {"system"};
  private static final String JOB_DESCRIPTION = "spark.job.description";
  private static final Supplier<Map<String, Routine>> ALL =
      Suppliers.memoize(
          () ->
              new TreeMap<>(
                  Maps.uniqueIndex(
                      ServiceLoader.load(Routine.class, Routine.class.getClassLoader()),
                      Routine::name)));

  public Identifier[] list(String[] namespace) {
    return listed()
        .filter(name -> isSystem(namespace))
        .map(name -> Identifier.of(SYSTEM, name))
        .toArray(Identifier[]::new);
  }

  public UnboundProcedure load(Identifier id) {
    Routine routine =
        isSystem(id.namespace()) ? ALL.get().get(id.name().toLowerCase(Locale.ROOT)) : null;
    if (routine == null) {
      throw ErrorCode.INVALID_NAME.error(
          "There is no procedure %s. Those in system are %s.", id, listed().collect(joining(", ")));
    }
    return adapt(routine);
  }

  /** Any routine as a procedure of this catalog, also one that has no name in it. */
  public UnboundProcedure adapt(Routine routine) {
    return new Unbound(this, routine);
  }

  private static Stream<String> listed() {
    return ALL.get().keySet().stream();
  }

  private static boolean isSystem(String[] namespace) {
    return namespace.length == 1 && namespace[0].equalsIgnoreCase(SYSTEM[0]);
  }

  /**
   * Runs a routine, with its name on any Spark jobs that it starts. Spark's shell and Thrift server
   * would put the statement there, and so show the condition of an erasure.
   */
  private static List<Row> run(Routine routine, Call call) {
    SparkContext context = SparkSession.active().sparkContext();
    String outer = context.getLocalProperty(JOB_DESCRIPTION);
    String subject =
        routine.arguments().contains(Argument.TABLE) ? " " + call.get(Argument.TABLE) : "";
    context.setJobDescription("Serac " + routine.name() + subject);
    try {
      return routine.run(call);
    } catch (SeracException e) {
      // PySpark buries the message of a class that it does not know, and scripts act on this one.
      throw e.code() == ErrorCode.MIGRATION_REFUSED
          ? new IllegalArgumentException(e.getMessage(), e)
          : e;
    } finally {
      context.setJobDescription(outer);
      call.refreshCaches();
    }
  }

  /** Apart from {@link Bound}, since Spark does not bind a procedure that looks bound. */
  private record Unbound(Routines owner, Routine routine) implements UnboundProcedure {
    @Override
    public String name() {
      return routine.name();
    }

    /** DESCRIBE PROCEDURE shows only this, so it lists the arguments too. */
    @Override
    public String description() {
      return routine.arguments().stream()
          .map(
              each ->
                  "\n  %s %s%s: %s"
                      .formatted(
                          each.name(),
                          each.type().sql(),
                          each.isRequired() ? " (required)" : "",
                          each.doc()))
          .collect(joining("", routine.description(), ""));
    }

    @Override
    public BoundProcedure bind(StructType inputType) {
      return new Bound(owner, routine);
    }
  }

  private record Bound(Routines owner, Routine routine) implements BoundProcedure {
    @Override
    public String name() {
      return routine.name();
    }

    @Override
    public String description() {
      return routine.description();
    }

    @Override
    public ProcedureParameter[] parameters() {
      return routine.arguments().stream().map(Bound::parameter).toArray(ProcedureParameter[]::new);
    }

    private static ProcedureParameter parameter(Argument<?> argument) {
      ProcedureParameter.Builder builder =
          ProcedureParameter.in(argument.name(), argument.type()).comment(argument.doc());
      return (argument.isRequired() ? builder : builder.defaultValue("NULL")).build();
    }

    @Override
    public boolean isDeterministic() {
      return false;
    }

    @Override
    public Iterator<Scan> call(InternalRow arguments) {
      Call call = new Call(owner.catalog, owner.tables, routine.arguments(), arguments);
      StructType schema = routine.resultsOf(call);
      Function1<Object, Object> toInternal =
          CatalystTypeConverters.createToCatalystConverter(schema);
      List<InternalRow> rows =
          run(routine, call).stream().map(row -> (InternalRow) toInternal.apply(row)).toList();
      return schema.isEmpty()
          ? Collections.emptyIterator()
          : List.<Scan>of(new LocalRows(name(), schema, rows)).iterator();
    }
  }
}
