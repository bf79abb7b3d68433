package io.serac.core.catalog;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The namespaces beside a {@link Registry}. The root always exists, and is not recorded. */
public interface NamespaceRegistry {
  String LOCATION = "location";

  /** A namespace's properties, or nothing if it does not exist. */
  Optional<Map<String, String>> find(List<String> namespace);

  List<List<String>> children(List<String> parent);

  /** The folder under which a table of this name goes. Refuses a name that no table can have. */
  String parentFolderOf(TableName name);

  /**
   * Where a namespace's dropped tables are recorded. Catalogs that share a warehouse have their
   * own.
   */
  Optional<String> dropFolder(List<String> namespace);

  /** Whether two spellings name one table. */
  default boolean areSame(TableName first, TableName second) {
    return first.equals(second);
  }

  /** Returns false if it exists. */
  boolean add(List<String> namespace, Map<String, String> properties);

  void alter(List<String> namespace, Map<String, String> set, Set<String> removed);

  /** Returns false, and keeps it, if it holds anything. */
  boolean remove(List<String> namespace);

  static SeracException missing(List<String> namespace) {
    return ErrorCode.NAMESPACE_NOT_FOUND.error(
        "There is no namespace %s. See SHOW NAMESPACES.", String.join(".", namespace));
  }

  /** A name as a part of a path, which means the same to every store and URI parser. */
  static String folderName(String name) {
    String plain = name.replaceAll("[^\\w-]", "_");
    return plain.substring(0, Math.min(plain.length(), 128));
  }
}
