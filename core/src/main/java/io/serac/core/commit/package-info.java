/** The commit loop, and the operations that change a table's files. */
@NullMarked
package io.serac.core.commit;

import org.jspecify.annotations.NullMarked;
