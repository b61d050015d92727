/** Tells users how things stand, and changes nothing. */
@NullMarked
package dev.pgbell.report;

import org.jspecify.annotations.NullMarked;
