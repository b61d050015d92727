package dev.pgbell.postgres;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.Objects;
import java.util.Set;
import javax.sql.DataSource;

/** A data source whose connections are all one open transaction, which only its lender commits. */
final class LentTransaction {
  private static final Set<String> IGNORED = Set.of("commit", "close", "setAutoCommit");

  private LentTransaction() {}

  static DataSource of(Connection connection) {
    Connection lent =
        implement(
            Connection.class,
            (proxy, method, arguments) -> {
              try {
                return IGNORED.contains(method.getName())
                    ? null
                    : method.invoke(connection, arguments);
              } catch (InvocationTargetException e) {
                throw Objects.requireNonNull(e.getCause());
              }
            });
    return implement(
        DataSource.class,
        (proxy, method, arguments) ->
            method.getName().equals("getConnection") ? lent : method.invoke(connection, arguments));
  }

  private static <T> T implement(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            LentTransaction.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
