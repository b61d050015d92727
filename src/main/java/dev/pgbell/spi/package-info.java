/** What a destination implements, and the records that pass between it and the gateway. */
@NullMarked
package dev.pgbell.spi;

import org.jspecify.annotations.NullMarked;
