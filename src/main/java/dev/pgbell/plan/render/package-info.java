/** Pure functions from a plan to SQL and to mappings. */
@NullMarked
package dev.pgbell.plan.render;

import org.jspecify.annotations.NullMarked;
