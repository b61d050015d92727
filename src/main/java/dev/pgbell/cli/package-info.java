/** The commands. Results go to standard output, and everything else to standard error. */
@NullMarked
package dev.pgbell.cli;

import org.jspecify.annotations.NullMarked;
