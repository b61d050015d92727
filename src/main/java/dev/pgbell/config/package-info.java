/** Turns the YAML file into validated records. */
@NullMarked
package dev.pgbell.config;

import org.jspecify.annotations.NullMarked;
