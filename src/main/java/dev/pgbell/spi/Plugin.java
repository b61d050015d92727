package dev.pgbell.spi;

import tools.jackson.databind.node.ObjectNode;

/** Makes {@link Transform}s for a configuration. {@link java.util.ServiceLoader} finds it. */
public interface Plugin {
  /** What the configuration calls it. */
  String name();

  /**
   * Makes a transform, which pgbell closes if it is {@link AutoCloseable}.
   *
   * @param settings from the top-level {@code plugins}: never stored, so they may hold secrets
   * @param options from the index: part of its stored definition
   * @throws IllegalArgumentException with a message for the user, if either is not valid
   */
  Transform open(ObjectNode settings, ObjectNode options);
}
