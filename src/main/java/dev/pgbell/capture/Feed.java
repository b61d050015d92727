package dev.pgbell.capture;

import dev.pgbell.support.Deadline;

/** A producer of references for one index, other than its triggers. */
interface Feed {
  String index();

  /** Its key in the file. */
  String name();

  /** Stages changes, and tells {@code working} now and then. It is called again when it ends. */
  void follow(Runnable working) throws InterruptedException;

  /** Returns when what the source holds now has been staged, by this process or by another. */
  void catchUp(Deadline giveUp) throws InterruptedException;

  /** Runs before a gateway starts its loads. */
  default void prepare() {}

  /** Throws what is wrong with it, beyond what planning the index finds. Changes nothing. */
  default void check() {}
}
