/**
 * An index's definition, resolved against the catalogue and frozen. These records are stored as
 * JSON, so their component names are part of the stored format.
 */
@NullMarked
package dev.pgbell.plan;

import org.jspecify.annotations.NullMarked;
