package iceberg;

import io.serac.spark.SeracSource;

/** Lets code that was written for Iceberg's runtime run unchanged. */
public final class DefaultSource extends SeracSource {}
