package io.serac.spark.orc;

import java.io.IOException;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.IntegerReader;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.TreeReaderFactory;
import org.apache.orc.impl.TreeReaderFactory.BinaryTreeReader;
import org.apache.orc.impl.TreeReaderFactory.CharTreeReader;
import org.apache.orc.impl.TreeReaderFactory.ListTreeReader;
import org.apache.orc.impl.TreeReaderFactory.MapTreeReader;
import org.apache.orc.impl.TreeReaderFactory.StringDictionaryTreeReader;
import org.apache.orc.impl.TreeReaderFactory.StringDirectTreeReader;
import org.apache.orc.impl.TreeReaderFactory.StringTreeReader;
import org.apache.orc.impl.TreeReaderFactory.StructTreeReader;
import org.apache.orc.impl.TreeReaderFactory.VarcharTreeReader;
import org.apache.orc.impl.reader.StripePlanner;
import org.apache.orc.impl.reader.tree.TypeReader;
import org.apache.orc.impl.reader.tree.TypeReader.ReadPhase;

/**
 * Builds ORC's column readers so that {@link Claims} sees every length. As they come, they allocate
 * whatever a damaged one asks for, and only a subclass can step in.
 */
record CheckedReaders(TreeReaderFactory.Context context, Claims claims) {
  TypeReader of(TypeDescription type) throws IOException {
    if (!context.getSchemaEvolution().includeReaderColumn(type.getId())) {
      return TreeReaderFactory.createTreeReader(type, context);
    }
    return switch (type.getCategory()) {
      case STRUCT -> new StructTreeReader(type.getId(), null, context, null, children(type)) {};
      case LIST -> list(type, children(type));
      case MAP -> map(type, children(type));
      case BINARY -> binary(type);
      case STRING -> string(type);
      case CHAR -> padded(type);
      case VARCHAR -> bounded(type);
      default -> TreeReaderFactory.createTreeReader(type, context);
    };
  }

  private TypeReader[] children(TypeDescription type) throws IOException {
    TypeReader[] children = new TypeReader[type.getChildren().size()];
    for (int i = 0; i < children.length; i++) {
      children[i] = of(type.getChildren().get(i));
    }
    return children;
  }

  private TypeReader list(TypeDescription type, TypeReader[] parts) throws IOException {
    return new ListTreeReader(type.getId(), null, context, null, null, parts[0]) {
      @Override
      public void startStripe(StripePlanner planner, ReadPhase phase) throws IOException {
        super.startStripe(planner, phase);
        lengths = ofEntries(type, lengths);
      }
    };
  }

  private TypeReader map(TypeDescription type, TypeReader[] parts) throws IOException {
    return new MapTreeReader(type.getId(), null, context, null, null, parts[0], parts[1]) {
      @Override
      public void startStripe(StripePlanner planner, ReadPhase phase) throws IOException {
        super.startStripe(planner, phase);
        lengths = ofEntries(type, lengths);
      }
    };
  }

  private TypeReader binary(TypeDescription type) throws IOException {
    return new BinaryTreeReader(type.getId(), null, null, null, null, context) {
      @Override
      public void startStripe(StripePlanner planner, ReadPhase phase) throws IOException {
        super.startStripe(planner, phase);
        lengths = ofBytes(type, lengths);
      }
    };
  }

  private TypeReader string(TypeDescription type) throws IOException {
    return new StringTreeReader(type.getId(), null, null, null, null, null, context) {
      @Override
      public void startStripe(StripePlanner planner, ReadPhase phase) throws IOException {
        reader = startText(type, planner, phase);
      }
    };
  }

  private TypeReader padded(TypeDescription type) throws IOException {
    int length = type.getMaxLength();
    return new CharTreeReader(type.getId(), length, null, null, null, null, null, context) {
      @Override
      public void startStripe(StripePlanner planner, ReadPhase phase) throws IOException {
        reader = startText(type, planner, phase);
      }
    };
  }

  private TypeReader bounded(TypeDescription type) throws IOException {
    int length = type.getMaxLength();
    return new VarcharTreeReader(type.getId(), length, null, null, null, null, null, context) {
      @Override
      public void startStripe(StripePlanner planner, ReadPhase phase) throws IOException {
        reader = startText(type, planner, phase);
      }
    };
  }

  /** Each stripe picks its own encoding for text. */
  private TypeReader startText(TypeDescription type, StripePlanner planner, ReadPhase phase)
      throws IOException {
    TypeReader text =
        switch (planner.getEncoding(type.getId()).getKind()) {
          case DIRECT, DIRECT_V2 -> direct(type);
          case DICTIONARY, DICTIONARY_V2 -> dictionary(type);
        };
    text.startStripe(planner, phase);
    return text;
  }

  private TypeReader direct(TypeDescription type) throws IOException {
    return new StringDirectTreeReader(type.getId(), null, null, null, null, context) {
      @Override
      public void startStripe(StripePlanner planner, ReadPhase phase) throws IOException {
        super.startStripe(planner, phase);
        lengths = ofBytes(type, lengths);
      }
    };
  }

  private TypeReader dictionary(TypeDescription type) throws IOException {
    return new StringDictionaryTreeReader(type.getId(), null, null, null, null, null, context) {
      @Override
      public void startStripe(StripePlanner planner, ReadPhase phase) throws IOException {
        OrcProto.ColumnEncoding encoding = planner.getEncoding(columnId);
        InStream stream = planner.getStream(new StreamName(columnId, OrcProto.Stream.Kind.LENGTH));
        if (stream != null) {
          IntegerReader lengths = createIntegerReader(encoding.getKind(), stream, false, context);
          claims.confirmBytes(
              type,
              OrcProto.Stream.Kind.DICTIONARY_DATA,
              sum(lengths, encoding.getDictionarySize()));
        }
        super.startStripe(planner, phase);
      }
    };
  }

  private static long sum(IntegerReader lengths, int count) throws IOException {
    long total = 0;
    for (int i = 0; i < count; i++) {
      total += Integer.toUnsignedLong((int) lengths.next());
    }
    return total;
  }

  private IntegerReader ofEntries(TypeDescription type, IntegerReader lengths) {
    return new CheckedLengths(lengths, total -> claims.confirmEntries(type, total));
  }

  private IntegerReader ofBytes(TypeDescription type, IntegerReader lengths) {
    return new CheckedLengths(
        lengths, total -> claims.confirmBytes(type, OrcProto.Stream.Kind.DATA, total));
  }
}
