package dev.pgbell.documents;

import dev.pgbell.testing.LocalSearch;
import dev.pgbell.testing.SearchDistribution;
import dev.pgbell.testing.Servers;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

class OpenSearchTypesIT extends TypesContract {
  @AutoClose private static LocalSearch server;

  @BeforeAll
  static void start() {
    server = LocalSearch.start(SearchDistribution.openSearch());
  }

  @Override
  Servers servers() {
    return Servers.shared().with(server);
  }
}
