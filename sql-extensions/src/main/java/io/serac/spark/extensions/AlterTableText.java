package io.serac.spark.extensions;

import io.serac.spark.extensions.grammar.SeracSqlLexer;
import io.serac.spark.extensions.grammar.SeracSqlParser;
import io.serac.spark.extensions.grammar.SeracSqlParser.StatementContext;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Text that opens as one of the extended forms of ALTER TABLE, and the table that it names. */
record AlterTableText(List<String> table, TokenStream tokens) {
  /** Of most other SQL, this reads one token. */
  static Optional<AlterTableText> recognise(String sql) {
    TokenStream tokens = new CommonTokenStream(new CommentSkipper(sql));
    if (tokens.LA(1) != SeracSqlLexer.ALTER && tokens.LA(1) != SeracSqlLexer.EXPLAIN) {
      return Optional.empty();
    }
    SeracSqlParser parser = silentParser(tokens);
    parser.setErrorHandler(new BailErrorStrategy());
    try {
      List<String> table = Actions.path(parser.opening().subject().path());
      return Optional.of(new AlterTableText(table, tokens));
    } catch (ParseCancellationException e) {
      return Optional.empty();
    }
  }

  /** Parses all of it, or fails with {@code INVALID_SYNTAX}. */
  StatementContext statement() {
    tokens.seek(0);
    SeracSqlParser parser = silentParser(tokens);
    parser.addErrorListener(
        new BaseErrorListener() {
          @Override
          public void syntaxError(
              Recognizer<?, ?> source,
              Object token,
              int line,
              int column,
              String message,
              RecognitionException e) {
            throw Actions.syntaxError((Token) token, "it does not fit here");
          }
        });
    return parser.statement();
  }

  private static SeracSqlParser silentParser(TokenStream tokens) {
    SeracSqlParser parser = new SeracSqlParser(tokens);
    parser.removeErrorListeners();
    return parser;
  }
}
