/** The status page, health and metrics of a running gateway. */
@NullMarked
package dev.pgbell.web;

import org.jspecify.annotations.NullMarked;
