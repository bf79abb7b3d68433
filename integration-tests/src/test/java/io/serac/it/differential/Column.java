package io.serac.it.differential;

/** A column of the model. It is its own identity, as a field id is, whatever its name becomes. */
final class Column {
  /** The struct that holds the nested columns. */
  static final String STRUCT = "s";

  final boolean isNested;
  String name;
  Kind kind;

  Column(String name, Kind kind, boolean isNested) {
    this.name = name;
    this.kind = kind;
    this.isNested = isNested;
  }

  String path() {
    return isNested ? STRUCT + "." + name : name;
  }
}
