package dev.pgbell.spi;

import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * A place that keeps documents. Every method may be called from several threads, and throws {@link
 * SinkException} when the sink fails as a whole.
 */
public interface Sink extends AutoCloseable {
  /** The longest id that a sink must take, in UTF-8 bytes. */
  int MAX_ID_BYTES = 512;

  /** What users call this generation in the sink. */
  String nameOf(Destination destination);

  /** Says what would stop this layout from being created and written to. Changes nothing. */
  default List<String> check(Destination destination, Layout layout) {
    return List.of();
  }

  /** The generations of an index, and which of them its name leads to. */
  Inventory inventory(String index, String owner);

  /** Creates an empty generation, tuned for loading, and returns its identity. */
  String create(Destination destination, Layout layout);

  /** Undoes the tuning for loading. Returns false until the generation is fit to be searched. */
  boolean finishLoading(Destination destination, Layout layout);

  /** Makes a loaded generation as small and quick to search as it can be. */
  default void compact(Destination destination) throws InterruptedException {}

  /** Points the index name at this generation alone, in one step, whatever held it before. */
  void serve(Destination destination);

  /** Removes a generation of this owner, if it is there. */
  void drop(Destination destination);

  /**
   * Leaves a note on a generation, which every database with its owner mark can see. Returns false
   * if it is not ours, or if a copy of the database would have a sink of its own.
   */
  default boolean claim(Destination destination) {
    return false;
  }

  default boolean isClaimed(Destination destination) {
    return false;
  }

  default void dismissClaim(Destination destination) {}

  /**
   * Gives a generation to another owner, if it is still this one's, when the database has moved. In
   * a sink that does not, it has to be loaded again and promoted.
   */
  default void transfer(Destination destination, String newOwner) {}

  /**
   * Applies the writes in order, each unless a higher version is stored or was lately deleted.
   * Never creates the generation.
   *
   * @return one outcome for each write
   */
  List<Outcome> write(Destination destination, List<Write> writes);

  /** The latest state of those of the addresses that hold a document. */
  Map<Address, StoredDocument> fetch(Destination destination, List<Address> addresses);

  /** What {@code verify} compares of a document, for a sink that does not keep JSON as it came. */
  default JsonNode normalize(JsonNode document) {
    return document;
  }

  /** Makes every applied write visible to searches, {@link #count} and {@link #scan}. */
  default void refresh(Destination destination) {}

  /** How many documents it holds. */
  long count(Destination destination);

  /** Passes on every address, a page at a time. Each of {@code slices} calls gets its own share. */
  void scan(Destination destination, int slice, int slices, Consumer<List<Address>> pages);

  /** As {@link #scan}, with each document's bytes. A sink may have a quicker way than this. */
  default void scanContents(
      Destination destination,
      int slice,
      int slices,
      int pageSize,
      BiConsumer<Address, byte[]> documents) {
    scan(
        destination,
        slice,
        slices,
        page ->
            fetch(destination, page)
                .forEach((address, stored) -> documents.accept(address, stored.json())));
  }

  /** Where documents with these ids are, whatever their routing. */
  List<Address> locate(Destination destination, List<String> ids);

  @Override
  default void close() {}
}
