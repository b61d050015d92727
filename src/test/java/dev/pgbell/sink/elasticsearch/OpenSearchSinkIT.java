package dev.pgbell.sink.elasticsearch;

import static dev.pgbell.sink.Samples.FIRST;
import static dev.pgbell.sink.Samples.LAYOUT;
import static dev.pgbell.sink.Samples.OWNER;
import static dev.pgbell.sink.Samples.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgbell.testing.LocalSearch;
import dev.pgbell.testing.Search;
import dev.pgbell.testing.SearchDistribution;
import java.net.URI;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class OpenSearchSinkIT extends SearchSinkContract {
  @AutoClose private static LocalSearch server;

  @BeforeAll
  static void start() {
    String[] settings =
        Stream.concat(Stream.of(SizeLimits.settings()), Stream.of("path.repo=snapshots"))
            .toArray(String[]::new);
    server = LocalSearch.start(SearchDistribution.openSearch(), LocalSearch.QUICK_START, settings);
  }

  @Override
  URI server() {
    return server.url();
  }

  @Test
  void aSnapshotRestoredInPlaceHasAnotherIdentity() {
    Search search = new Search(server(), sink.nameOf(FIRST));
    String identity = sink.create(FIRST, LAYOUT);
    search
        .request(
            "PUT",
            "/_snapshot/backups",
            object("{'type': 'fs', 'settings': {'location': 'backups'}}").toString())
        .ok();
    search.request("PUT", "/_snapshot/backups/one?wait_for_completion=true").ok();

    search.request("POST", "/{prefix}/_close").ok();
    search.request("POST", "/_snapshot/backups/one/_restore?wait_for_completion=true").ok();

    assertThat(sink.inventory("items", OWNER).owned().get(1)).isNotNull().isNotEqualTo(identity);
  }

  @Test
  void onlyWhatIsTooLargeByItselfIsRejected() {
    SizeLimits.assertOnlyHugeDocumentsAreRejected(sink);
  }
}
