package io.serac.spark.parquet.read.file;

import static com.google.common.base.Verify.verify;

import com.google.common.base.Ascii;
import io.serac.core.type.Schema;
import io.serac.spark.parquet.read.file.FileField.Depth;
import io.serac.spark.parquet.read.file.FileField.Shape;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** Turns a footer's flat list of schema elements into fields, by Parquet's rules for old lists. */
final class FileSchema {
  /** Every field inside a group repeats its path, so a long name could fill the heap. */
  private static final int MAX_PREFIX = 200;

  private final Iterator<SchemaElement> elements;
  private int columns;

  private record Node(SchemaElement element, List<Node> children, int column) {
    boolean is(FieldRepetitionType repetition) {
      return element.getRepetition_type() == repetition;
    }
  }

  private FileSchema(List<SchemaElement> elements) {
    this.elements = elements.iterator();
  }

  static FileField parse(List<SchemaElement> elements) {
    FileSchema schema = new FileSchema(elements);
    Node root = schema.nextNode(0);
    verify(!schema.elements.hasNext(), "its schema has columns outside the root");
    return struct(root, "", new Depth(0, 0, 0));
  }

  private Node nextNode(int level) {
    // A list or map takes two levels of a file for one of a table.
    Schema.checkDepth(level / 2);
    verify(elements.hasNext(), "its schema is cut short");
    SchemaElement element = elements.next();
    if (element.isSetType() && element.getNum_children() == 0) {
      verify(
          element.getType() != Type.FIXED_LEN_BYTE_ARRAY || element.getType_length() > 0,
          "a fixed-length column has no length");
      return new Node(element, List.of(), columns++);
    }
    List<Node> children = new ArrayList<>();
    for (int i = 0; i < element.getNum_children(); i++) {
      children.add(nextNode(level + 1));
    }
    return new Node(element, children, -1);
  }

  private static FileField field(Node node, String parent, Depth outer) {
    String name = node.element().getName();
    String path = parent.isEmpty() ? name : Ascii.truncate(parent, MAX_PREFIX, "...") + "." + name;
    if (node.is(FieldRepetitionType.REPEATED)) {
      return group(Shape.LIST, node, path, outer, List.of(value(node, path, outer.repeated())));
    }
    return value(node, path, node.is(FieldRepetitionType.OPTIONAL) ? outer.optional() : outer);
  }

  /** A node whose own repetition is already counted in the depth. */
  private static FileField value(Node node, String path, Depth depth) {
    if (node.column() >= 0) {
      return new FileField(Shape.LEAF, path, node.element(), depth, List.of(), node.column());
    }
    LogicalType annotation = Annotations.of(node.element());
    if (node.children().size() != 1 || !node.children().get(0).is(FieldRepetitionType.REPEATED)) {
      return struct(node, path, depth);
    }
    Node entry = node.children().get(0);
    if (annotation.isSetLIST()) {
      FileField element =
          wrapsElement(node, entry)
              ? field(entry.children().get(0), path, depth.repeated())
              : value(entry, path, depth.repeated());
      return group(Shape.LIST, node, path, depth, List.of(element));
    } else if (annotation.isSetMAP() && !entry.children().isEmpty()) {
      return group(Shape.MAP, node, path, depth, fields(entry, path, depth.repeated()));
    }
    return struct(node, path, depth);
  }

  /** Whether a list has three levels, or else its repeated node is the element itself. */
  private static boolean wrapsElement(Node list, Node entry) {
    String name = entry.element().getName();
    return entry.children().size() == 1
        && !entry.children().get(0).is(FieldRepetitionType.REPEATED)
        && !name.equals("array")
        && !name.equals(list.element().getName() + "_tuple");
  }

  private static FileField struct(Node node, String path, Depth depth) {
    return group(Shape.STRUCT, node, path, depth, fields(node, path, depth));
  }

  private static List<FileField> fields(Node node, String path, Depth depth) {
    return node.children().stream().map(child -> field(child, path, depth)).toList();
  }

  private static FileField group(
      Shape shape, Node node, String path, Depth depth, List<FileField> children) {
    return new FileField(shape, path, node.element(), depth, children, -1);
  }
}
