/** Small tools that know nothing of pgbell's job: JSON, waiting, threads and wording. */
@NullMarked
package dev.pgbell.support;

import org.jspecify.annotations.NullMarked;
