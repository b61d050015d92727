package dev.pgbell.sink.elasticsearch;

import dev.pgbell.testing.Servers;
import java.net.URI;

class ElasticsearchSinkIT extends SearchSinkContract {
  @Override
  URI server() {
    return Servers.shared().search();
  }
}
