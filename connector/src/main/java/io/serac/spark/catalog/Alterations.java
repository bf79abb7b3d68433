package io.serac.spark.catalog;

import io.serac.core.define.Alteration;
import io.serac.core.define.Change;
import io.serac.core.define.IdentifierChanges;
import io.serac.core.define.Position;
import io.serac.core.define.SchemaChanges;
import io.serac.core.define.TableChanges;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.type.Field;
import io.serac.spark.convert.ColumnDefaults;
import io.serac.spark.convert.TableTypes;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.constraints.PrimaryKey;
import org.jspecify.annotations.Nullable;

/**
 * Reads Spark's changes to a table, taking column names as the statement saw them.
 *
 * @param locate checks a new location, and spells it as the catalog does
 */
record Alterations(TableMetadata table, UnaryOperator<String> locate) {
  Alteration of(TableChange... changes) {
    return new Alteration(Stream.of(changes).filter(this::applies).map(this::convert).toList());
  }

  private boolean applies(TableChange change) {
    return !(change instanceof TableChange.DeleteColumn drop && drop.ifExists())
        || table.schema().find(List.of(drop.fieldNames()), false).isPresent();
  }

  private Change convert(TableChange change) {
    if (change instanceof TableChange.AddColumn add) {
      return add(add);
    } else if (change instanceof TableChange.ColumnChange column) {
      return alter(table.schema().field(List.of(column.fieldNames()), false), column);
    } else if (change instanceof TableChange.SetProperty set) {
      Map<String, String> stored = Definitions.checked(Map.of(set.property(), set.value()));
      return set.property().equals(TableCatalog.PROP_LOCATION)
          ? TableChanges.setLocation(locate.apply(set.value()))
          : TableChanges.setProperty(set.property(), stored.values().iterator().next());
    } else if (change instanceof TableChange.RemoveProperty remove) {
      return TableChanges.unsetProperty(remove.property());
    } else if (change instanceof TableChange.ClusterBy cluster) {
      return TableChanges.sortBy(Definitions.paths(cluster.clusteringColumns()));
    } else if (change instanceof TableChange.AddConstraint add) {
      return add.constraint() instanceof PrimaryKey key
          ? IdentifierChanges.set(Definitions.paths(key.columns()))
          : TableChanges.addConstraint(Definitions.constraint(add.constraint()), table);
    } else if (change instanceof TableChange.DropConstraint drop) {
      return TableChanges.dropConstraint(drop.name(), drop.ifExists());
    }
    throw unknown(change);
  }

  private Change add(TableChange.AddColumn add) {
    List<String> path = List.of(add.fieldNames());
    List<String> parent = path.subList(0, path.size() - 1);
    Field field =
        Definitions.field(path.get(parent.size()), add.dataType(), add.isNullable(), add.comment());
    return SchemaChanges.add(
        parent.isEmpty() ? null : table.schema().field(parent, false).id(),
        Definitions.withDefault(field, add.defaultValue()),
        position(add.position()));
  }

  private static Change alter(Field field, TableChange.ColumnChange change) {
    int id = field.id();
    if (change instanceof TableChange.DeleteColumn) {
      return SchemaChanges.drop(id);
    } else if (change instanceof TableChange.RenameColumn rename) {
      return SchemaChanges.rename(id, rename.newName());
    } else if (change instanceof TableChange.UpdateColumnPosition move) {
      return SchemaChanges.move(id, position(move.position()));
    } else if (change instanceof TableChange.UpdateColumnType type) {
      return SchemaChanges.promote(id, TableTypes.fromSpark(field.name(), type.newDataType()));
    } else if (change instanceof TableChange.UpdateColumnNullability nullability) {
      return SchemaChanges.setRequired(id, !nullability.nullable());
    } else if (change instanceof TableChange.UpdateColumnComment comment) {
      return SchemaChanges.setDoc(id, comment.newComment());
    } else if (change instanceof TableChange.UpdateColumnDefaultValue value) {
      return SchemaChanges.setDefault(
          id, ColumnDefaults.fromSpark(field, value.newCurrentDefault()));
    }
    throw unknown(change);
  }

  private static Position position(TableChange.@Nullable ColumnPosition position) {
    if (position instanceof TableChange.After after) {
      return new Position.After(after.column());
    }
    return position == null ? new Position.Last() : new Position.First();
  }

  private static SeracException unknown(TableChange change) {
    return ErrorCode.UNSUPPORTED_FEATURE.error(
        "Serac does not know the table change %s.", change.getClass().getSimpleName());
  }
}
