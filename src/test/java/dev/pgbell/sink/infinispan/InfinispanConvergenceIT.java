package dev.pgbell.sink.infinispan;

import static dev.pgbell.testing.Json.json;

import dev.pgbell.Definition;
import dev.pgbell.PgbellBuilder;
import dev.pgbell.sink.SinkConvergence;
import dev.pgbell.spi.Sink;
import dev.pgbell.spi.SinkException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.infinispan.manager.DefaultCacheManager;
import tools.jackson.databind.JsonNode;

class InfinispanConvergenceIT extends SinkConvergence {
  private final InfinispanSink cache = new InfinispanSink(sandbox.own(new DefaultCacheManager()));
  private volatile boolean broken;

  @Override
  protected PgbellBuilder connect(PgbellBuilder builder) {
    return builder.sink("cache", unreliable());
  }

  @Override
  protected Definition direct(String index, Definition definition) {
    return definition.sink("cache");
  }

  @Override
  protected void setBroken(boolean now) {
    broken = now;
  }

  @Override
  protected Map<String, JsonNode> documents(String index) {
    Map<String, JsonNode> documents = new TreeMap<>();
    for (int id = 0; id < IDS; id++) {
      String key = Integer.toString(id);
      cache.get(index, key).ifPresent(document -> documents.put(key, json(document)));
    }
    return documents;
  }

  /** The cache has no network to cut, so a write is half carried out and then fails. */
  private Sink unreliable() {
    return (Sink)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Sink.class},
            (self, method, arguments) -> {
              boolean fails = broken && method.getName().equals("write");
              if (fails && arguments[1] instanceof List<?> writes) {
                arguments[1] = writes.subList(0, writes.size() / 2);
              }
              Object result;
              try {
                result = method.invoke(cache, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
              if (fails) {
                throw new SinkException(
                    SinkException.Kind.UNANSWERED, "The answer was lost.", null);
              }
              return result;
            });
  }
}
