package dev.pgbell.document;

import dev.pgbell.plan.Plan;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What orders the states of a document. Versions of documents are even. */
public enum VersionSource {
  /** The column that a trigger stamps. A row that is gone has only what its reference carries. */
  ROW_VERSION {
    @Override
    long ofRow(long stamp, long position) {
      return stamp;
    }

    @Override
    public OptionalLong ofAbsence(Page page, @Nullable Long carried) {
      return carried == null ? OptionalLong.empty() : OptionalLong.of(carried + page.offset());
    }
  },

  /** How many transactions had finished in the snapshot that read the document. */
  SNAPSHOT_POSITION {
    @Override
    long ofRow(long stamp, long position) {
      return position;
    }

    @Override
    public OptionalLong ofAbsence(Page page, @Nullable Long carried) {
      return OptionalLong.of(page.position() + page.offset());
    }
  };

  public static VersionSource of(Plan plan) {
    return plan.versionColumn() == null ? SNAPSHOT_POSITION : ROW_VERSION;
  }

  abstract long ofRow(long stamp, long position);

  /** The version at which to delete a document that has no row, if one is known. */
  public abstract OptionalLong ofAbsence(Page page, @Nullable Long carried);
}
