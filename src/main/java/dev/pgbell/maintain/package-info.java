/** Produces references on purpose: loads, rebuilds, resyncs and reconciles. */
@NullMarked
package dev.pgbell.maintain;

import org.jspecify.annotations.NullMarked;
