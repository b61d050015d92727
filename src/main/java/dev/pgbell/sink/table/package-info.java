/** Keeps documents as the rows of a PostgreSQL table. */
@NullMarked
package dev.pgbell.sink.table;

import org.jspecify.annotations.NullMarked;
