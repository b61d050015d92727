/** Consumes references. This is the only code that writes documents. */
@NullMarked
package dev.pgbell.deliver;

import org.jspecify.annotations.NullMarked;
