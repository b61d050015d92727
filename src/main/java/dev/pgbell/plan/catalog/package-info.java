/** What PostgreSQL's catalogue says about tables, types, and what a piece of SQL reads. */
@NullMarked
package dev.pgbell.plan.catalog;

import org.jspecify.annotations.NullMarked;
