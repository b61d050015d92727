/** Finds the transforms that definitions name, and holds the one that is built in. */
@NullMarked
package dev.pgbell.transform;

import org.jspecify.annotations.NullMarked;
