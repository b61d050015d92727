/** The sink for Elasticsearch and OpenSearch. */
@NullMarked
package dev.pgbell.sink.elasticsearch;

import org.jspecify.annotations.NullMarked;
