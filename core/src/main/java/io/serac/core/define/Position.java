package io.serac.core.define;

import com.google.common.collect.Lists;
import io.serac.core.error.ErrorCode;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.List;

/** Where a field goes among those of its struct. */
public sealed interface Position {
  int indexIn(List<Field> siblings);

  record First() implements Position {
    @Override
    public int indexIn(List<Field> siblings) {
      return 0;
    }
  }

  record Last() implements Position {
    @Override
    public int indexIn(List<Field> siblings) {
      return siblings.size();
    }
  }

  /** By name, because the sibling may be added by the same statement and have no id yet. */
  record After(String sibling) implements Position {
    @Override
    public int indexIn(List<Field> siblings) {
      return Schema.child(new Type.Struct(siblings), sibling, false)
          .map(found -> siblings.indexOf(found) + 1)
          .orElseThrow(
              () ->
                  ErrorCode.COLUMN_NOT_FOUND.error(
                      "Cannot place a column after %s. Choose one of %s.",
                      sibling, Lists.transform(siblings, Field::name)));
    }
  }
}
