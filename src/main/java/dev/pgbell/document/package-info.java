/** Reads documents from the application's tables, with their versions. */
@NullMarked
package dev.pgbell.document;

import org.jspecify.annotations.NullMarked;
