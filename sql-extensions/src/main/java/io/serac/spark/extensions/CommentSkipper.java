package io.serac.spark.extensions;

import io.serac.spark.extensions.grammar.SeracSqlLexer;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/**
 * The lexer, with block comments passed over by counting. A recursive rule would cost time and
 * memory in a power of their depth, on every statement of the session.
 */
final class CommentSkipper extends SeracSqlLexer {
  CommentSkipper(String sql) {
    super(CharStreams.fromString(sql));
  }

  /** A comment that never ends is left as a token, which no rule takes. */
  @Override
  public Token nextToken() {
    Token token = super.nextToken();
    while (token.getType() == COMMENT_START && skipComment()) {
      token = super.nextToken();
    }
    return token;
  }

  private boolean skipComment() {
    int depth = 1;
    while (depth > 0 && _input.LA(1) != EOF) {
      // As in Spark, a hint opens no comment inside another.
      boolean opens = isAt('/', '*') && _input.LA(3) != '+';
      if (opens || isAt('*', '/')) {
        depth += opens ? 1 : -1;
        getInterpreter().consume(_input);
      }
      getInterpreter().consume(_input);
    }
    return depth == 0;
  }

  private boolean isAt(char first, char second) {
    return _input.LA(1) == first && _input.LA(2) == second;
  }
}
