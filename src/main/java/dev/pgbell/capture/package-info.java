/**
 * Produces references from the application's writes: triggers, and the migrations that install
 * them.
 */
@NullMarked
package dev.pgbell.capture;

import org.jspecify.annotations.NullMarked;
