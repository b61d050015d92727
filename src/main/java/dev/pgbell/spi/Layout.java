package dev.pgbell.spi;

import tools.jackson.databind.node.ObjectNode;

/** The mappings and settings of a generation, in Elasticsearch's terms. */
public record Layout(ObjectNode mappings, ObjectNode settings) {}
