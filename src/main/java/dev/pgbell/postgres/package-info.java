/** Talks to PostgreSQL: the pool, transactions, quoting, and errors in plain words. */
@NullMarked
package dev.pgbell.postgres;

import org.jspecify.annotations.NullMarked;
