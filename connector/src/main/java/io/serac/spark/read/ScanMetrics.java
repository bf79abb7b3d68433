package io.serac.spark.read;

import io.serac.core.scan.ScanPlan;
import io.serac.spark.vector.ReadCounts;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** What a scan read and skipped, as SQL metrics. Spark creates each metric by its class's name. */
public final class ScanMetrics {
  private ScanMetrics() {}

  static CustomMetric[] declared() {
    return new CustomMetric[] {
      new FilesScanned(), new FilesSkipped(), new FileBytesScanned(), new FileBytesSkipped(),
      new DeleteFilesApplied(), new RowGroupsRead(), new RowGroupsSkipped(), new ColumnBytesRead(),
      new ColumnBytesSkipped()
    };
  }

  static CustomTaskMetric[] ofDriver(ScanPlan plan) {
    return new CustomTaskMetric[] {
      new FilesScanned().is(plan.files().size()),
      new FilesSkipped().is(plan.skippedFiles()),
      new FileBytesScanned().is(plan.bytes()),
      new FileBytesSkipped().is(plan.skippedBytes()),
      new DeleteFilesApplied()
          .is(plan.files().stream().mapToLong(file -> file.deletes().size()).sum())
    };
  }

  static CustomTaskMetric[] ofTask(ReadCounts counts) {
    return new CustomTaskMetric[] {
      new RowGroupsRead().is(counts.rowGroupsRead()),
      new RowGroupsSkipped().is(counts.rowGroupsSkipped()),
      new ColumnBytesRead().is(counts.bytesRead()),
      new ColumnBytesSkipped().is(counts.bytesSkipped())
    };
  }

  private record Reading(String name, long value) implements CustomTaskMetric {}

  /** A sum with a fixed name. */
  public abstract static class Counter extends CustomSumMetric {
    private final String name;
    private final String description;

    Counter(String name, String description) {
      this.name = name;
      this.description = description;
    }

    CustomTaskMetric is(long value) {
      return new Reading(name, value);
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public String description() {
      return description;
    }
  }

  public static final class FilesScanned extends Counter {
    public FilesScanned() {
      super("filesScanned", "data files scanned");
    }
  }

  public static final class FilesSkipped extends Counter {
    public FilesSkipped() {
      super("filesSkipped", "data files skipped");
    }
  }

  public static final class FileBytesScanned extends Counter {
    public FileBytesScanned() {
      super("fileBytesScanned", "size of data files scanned (bytes)");
    }
  }

  public static final class FileBytesSkipped extends Counter {
    public FileBytesSkipped() {
      super("fileBytesSkipped", "size of data files skipped (bytes)");
    }
  }

  public static final class DeleteFilesApplied extends Counter {
    public DeleteFilesApplied() {
      super("deleteFilesApplied", "delete files applied");
    }
  }

  public static final class RowGroupsRead extends Counter {
    public RowGroupsRead() {
      super("rowGroupsRead", "row groups read");
    }
  }

  public static final class RowGroupsSkipped extends Counter {
    public RowGroupsSkipped() {
      super("rowGroupsSkipped", "row groups skipped");
    }
  }

  public static final class ColumnBytesRead extends Counter {
    public ColumnBytesRead() {
      super("columnBytesRead", "column data read (bytes)");
    }
  }

  public static final class ColumnBytesSkipped extends Counter {
    public ColumnBytesSkipped() {
      super("columnBytesSkipped", "column data skipped (bytes)");
    }
  }
}
