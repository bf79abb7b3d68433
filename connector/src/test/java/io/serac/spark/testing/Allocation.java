package io.serac.spark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Counts the memory that code asks for, which a large heap would otherwise hide. */
public final class Allocation {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** Loading classes counts too. */
  private static final long SMALL = 100 << 20;

  private Allocation() {}

  public static void assertSmall(Runnable action) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    action.run();
    assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(SMALL);
  }
}
