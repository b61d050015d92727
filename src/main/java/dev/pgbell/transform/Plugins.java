package dev.pgbell.transform;

import static java.util.Objects.requireNonNullElse;

import dev.pgbell.config.InvalidInputException;
import dev.pgbell.config.PluginConfig;
import dev.pgbell.config.Step;
import dev.pgbell.spi.PgbellException;
import dev.pgbell.spi.Plugin;
import dev.pgbell.spi.Transform;
import dev.pgbell.support.Lists;
import dev.pgbell.support.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns steps into transforms: those given in code first, then what {@link ServiceLoader} finds.
 */
public final class Plugins implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Plugins.class);

  private final Map<String, PluginConfig> configured;
  private final Map<String, Transform> given;
  private final ClassLoader classPath =
      requireNonNullElse(
          Thread.currentThread().getContextClassLoader(), Plugin.class.getClassLoader());
  private final Map<Step, Transform> opened = new HashMap<>();
  private final Map<Path, URLClassLoader> jars = new HashMap<>();

  public Plugins(Map<String, PluginConfig> configured, Map<String, Transform> given) {
    this.configured = configured;
    this.given = given;
  }

  public synchronized Transform open(Step step) {
    Transform inCode = given.get(step.plugin());
    return inCode != null ? inCode : opened.computeIfAbsent(step, this::load);
  }

  private Transform load(Step step) {
    PluginConfig config = configured.getOrDefault(step.plugin(), PluginConfig.of(step.plugin()));
    try {
      return find(config).open(config.settings().deepCopy(), step.options().deepCopy());
    } catch (RuntimeException | ServiceConfigurationError | LinkageError e) {
      // ServiceLoader wraps what a plugin's constructor or static initializer throws.
      Throwable cause =
          e instanceof ServiceConfigurationError ? requireNonNullElse(e.getCause(), e) : e;
      String named = cause.toString().replaceFirst("\\.$", "");
      String reason =
          switch (cause) {
            case PgbellException _, IllegalArgumentException _ -> cause.getMessage();
            case LinkageError _ ->
                "It does not fit this release: "
                    + named
                    + ". Compile it against this pgbell.jar, which has Jackson 3 (tools.jackson), and bundle what that lacks.";
            default -> "Loading it failed with " + named + ".";
          };
      throw new InvalidInputException("It needs the plugin \"" + step.plugin() + "\". " + reason);
    }
  }

  private Plugin find(PluginConfig config) {
    Path jar = config.jar();
    Set<String> names = new TreeSet<>(given.keySet());
    names.addAll(configured.keySet());
    for (Plugin plugin :
        ServiceLoader.load(
            Plugin.class, jar == null ? classPath : jars.computeIfAbsent(jar, Plugins::loaderOf))) {
      if (plugin.name().equals(config.use())) {
        return plugin;
      }
      names.add(plugin.name());
    }
    names.remove(config.use());
    throw new InvalidInputException(
        (jar == null
                ? "Name its \"jar\" under the top-level \"plugins\", or give it to Pgbell.builder(). "
                : jar
                    + " lists no \""
                    + config.use()
                    + "\" in META-INF/services/"
                    + Plugin.class.getName()
                    + ". ")
            + Words.suggest(config.use(), names));
  }

  private static URLClassLoader loaderOf(Path jar) {
    if (!Files.isReadable(jar)) {
      throw new InvalidInputException(jar + " does not exist, or cannot be read.");
    }
    try {
      return new URLClassLoader(new URL[] {jar.toUri().toURL()}, Plugin.class.getClassLoader());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() {
    for (Object part : Lists.<Object>concat(opened.values(), jars.values())) {
      try {
        if (part instanceof AutoCloseable resource) {
          resource.close();
        }
      } catch (Exception e) {
        LOG.warn("A plugin failed to close: {}", e.toString());
      }
    }
    opened.clear();
    jars.clear();
  }
}
