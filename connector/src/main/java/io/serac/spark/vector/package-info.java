/** Column vectors, and what the readers of all file formats take and give. */
@NullMarked
package io.serac.spark.vector;

import org.jspecify.annotations.NullMarked;
