package dev.pgbell.sink.infinispan;

import dev.pgbell.sink.SinkContract;
import dev.pgbell.spi.Sink;
import org.infinispan.manager.DefaultCacheManager;
import org.infinispan.manager.EmbeddedCacheManager;
import org.junit.jupiter.api.AutoClose;

class InfinispanSinkTest extends SinkContract {
  @AutoClose final EmbeddedCacheManager caches = new DefaultCacheManager();

  @Override
  protected Sink openEmptySink() {
    return new InfinispanSink(caches);
  }

  @Override
  protected Misfit misfit() {
    return new Misfit(
        "{\"name\": \"" + "x".repeat(InfinispanSink.LARGEST_DOCUMENT) + "\"}", "too large");
  }
}
