/** The {@code pgbell} schema. Producers and the consumer of references meet only here. */
@NullMarked
package dev.pgbell.store;

import org.jspecify.annotations.NullMarked;
