package io.serac.spark.extensions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.error.ErrorCode;
import org.junit.jupiter.api.Test;

class AlterTableTextTest {
  private static final String TAG = "ALTER TABLE t CREATE TAG v ";

  @Test
  void commentsNestToAnyDepth() {
    String comment = "/* ".repeat(200_000) + "/*+ a hint" + " */".repeat(200_000);

    assertThat(parse(comment + TAG + comment)).isEqualTo("CREATETAGv");
    assertThat(AlterTableText.recognise("/* ".repeat(200_000) + TAG)).isEmpty();
  }

  @Test
  void aCommentThatNeverEndsHidesNothing() {
    assertThatThrownBy(() -> parse(TAG + "/*\n*/ /* /data/*.csv */ RETAIN 3 DAYS /* x */"))
        .hasFieldOrPropertyWithValue("code", ErrorCode.INVALID_SYNTAX)
        .hasMessageContaining("'/*' at line 2, column 4");
  }

  @Test
  void longListsAndDeepBracketsNeedNoStack() {
    String order = "ALTER TABLE t WRITE ORDERED BY ";

    assertThat(parse(order + "a.b, ".repeat(20_000) + "c")).endsWith("a.b,c");
    assertThatThrownBy(() -> parse(order + "f(".repeat(200_000)))
        .hasFieldOrPropertyWithValue("code", ErrorCode.INVALID_SYNTAX);
  }

  private static String parse(String sql) {
    return AlterTableText.recognise(sql).orElseThrow().statement().action().getText();
  }
}
