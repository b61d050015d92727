/** The facade that the commands and embedding applications both use. */
@NullMarked
package dev.pgbell;

import org.jspecify.annotations.NullMarked;
