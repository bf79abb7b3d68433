package io.serac.spark.orc;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNull;

import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.ColumnStats;
import io.serac.core.metadata.ContentFile;
import io.serac.core.storage.InputFile;
import io.serac.core.type.Schema;
import io.serac.spark.stored.Binding;
import io.serac.spark.stored.Calendar;
import io.serac.spark.stored.FileDescription;
import io.serac.spark.stored.StoredField;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcUtils;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ReaderImpl;

/** A file's schema, stripes and statistics. */
public final class OrcFooter {
  private final OrcInput input;
  private final OrcProto.PostScript postScript;
  private final long offset;
  private final OrcProto.Footer footer;
  private final TypeDescription schema;
  private final StoredField root;
  private final List<Stripe> stripes = new ArrayList<>();

  /** A stripe, its place among the others, and the position in the file of its first row. */
  record Stripe(StripeInformation layout, int index, long firstPosition) {
    long rows() {
      return layout.getNumberOfRows();
    }
  }

  OrcFooter(OrcInput input) throws IOException {
    this.input = input;
    postScript = input.postScript();
    offset = input.postScriptOffset() - postScript.getFooterLength();
    footer = OrcProto.Footer.parseFrom(input.section(offset, postScript.getFooterLength()));
    if (footer.hasEncryption()) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "File %s is encrypted, and Serac does not read encrypted ORC files.", input.path());
    }
    checkDepth(footer.getTypesList());
    OrcUtils.isValidTypeTree(footer.getTypesList(), 0);
    schema = OrcUtils.convertTypeFromProtobuf(footer.getTypesList(), 0);
    root = OrcTypes.fromOrc(schema);
    long position = 0;
    for (StripeInformation stripe :
        OrcUtils.convertProtoStripesToStripes(footer.getStripesList())) {
      verify(
          stripe.getOffset() >= 0 && stripe.getOffset() < offset && stripe.getNumberOfRows() >= 0,
          "a stripe starts outside the file");
      stripes.add(new Stripe(stripe, stripes.size(), position));
      position += stripe.getNumberOfRows();
    }
    verify(position == footer.getNumberOfRows(), "its stripes do not add up to its row count");
  }

  /** ORC's own check recurses. It goes only from a type to later ones, which are its children. */
  private static void checkDepth(List<OrcProto.Type> types) {
    int[] levels = new int[types.size()];
    for (int id = 0; id < levels.length; id++) {
      Schema.checkDepth(levels[id]);
      for (int child : types.get(id).getSubtypesList()) {
        verify(child > id && child < levels.length, "its types do not form a tree");
        levels[child] = Math.max(levels[child], levels[id] + 1);
      }
    }
  }

  /** Reads the footer alone. */
  public static FileDescription describe(InputFile file) throws IOException {
    try (OrcInput input = new OrcInput(file)) {
      return new OrcFooter(input).describe();
    }
  }

  private FileDescription describe() {
    OrcStatistics statistics = new OrcStatistics(this);
    boolean isForeign = !root.hasIds();
    Map<Integer, ColumnStats> stats = new HashMap<>();
    List<String> oldValueColumns = new ArrayList<>();
    root.leaves()
        .forEach(
            (name, leaf) -> {
              OrcProto.ColumnStatistics stored = OrcStatistics.at(footer.getStatisticsList(), leaf);
              stats.put(leaf.column(), statistics.forManifest(leaf, stored, rowCount()));
              // Iceberg reads old values wrongly whichever calendar such a file declares.
              if (isForeign
                  && Calendar.mayDiffer(leaf.type(), statistics.range(leaf, stored, rowCount()))) {
                oldValueColumns.add(name);
              }
            });
    return new FileDescription(
        input.path(),
        ContentFile.Format.ORC,
        root,
        rowCount(),
        stripes.stream().map(stripe -> stripe.layout().getOffset()).toList(),
        isForeign && !isMarkedProleptic() ? Calendar.HYBRID : Calendar.PROLEPTIC,
        oldValueColumns,
        stats);
  }

  TypeDescription schema() {
    return schema;
  }

  StoredField root() {
    return root;
  }

  TypeDescription typeOf(Binding stored) {
    return schema.findSubtype(requireNonNull(stored.source()).column());
  }

  long rowCount() {
    return footer.getNumberOfRows();
  }

  /** The stripes, empty ones aside, whose first byte is in the given part of the file. */
  List<Stripe> stripesIn(long start, long length) {
    return stripes.stream()
        .filter(stripe -> stripe.rows() > 0 && stripe.layout().getOffset() >= start)
        .filter(stripe -> stripe.layout().getOffset() - start < length)
        .toList();
  }

  /** The rows in each row group; zero if the file has no index of them. */
  int stride() {
    return footer.getRowIndexStride();
  }

  boolean isMarkedProleptic() {
    return footer.getCalendar() == OrcProto.CalendarKind.PROLEPTIC_GREGORIAN;
  }

  OrcFile.Version version() {
    return ReaderImpl.getFileVersion(postScript.getVersionList());
  }

  OrcFile.WriterVersion writerVersion() {
    return OrcFile.WriterVersion.from(
        OrcFile.WriterImplementation.from(footer.getWriter()), postScript.getWriterVersion());
  }

  /** One entry for each stripe, or none. */
  List<OrcProto.StripeStatistics> readStripeStatistics() throws IOException {
    long length = postScript.getMetadataLength();
    if (length == 0) {
      return List.of();
    }
    OrcProto.Metadata all = OrcProto.Metadata.parseFrom(input.section(offset - length, length));
    return all.getStripeStatsCount() == stripes.size() ? all.getStripeStatsList() : List.of();
  }
}
