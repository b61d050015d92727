/**
 * Checks an index's configuration against the catalogue and makes a plan of it, or proposes one.
 */
@NullMarked
package dev.pgbell.plan.compile;

import org.jspecify.annotations.NullMarked;
