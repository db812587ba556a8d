package io.headwater.producers.oracle;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** JDBC objects made from functions. */
final class Jdbc {
    /** One method call. */
    interface Handler {
        Object call(Method method, Object[] arguments) throws Exception;
    }

    /** Runs a statement. Returns null if it is no query. */
    interface Executor {
        ResultSet execute(String sql, List<Object> parameters) throws SQLException;
    }

    private Jdbc() {}

    static <T> T proxy(Class<T> type, Handler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, given) -> {
            try {
                return handler.call(method, given == null ? new Object[0] : given);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }

    /** A connection of version 19 whose statements all go to the executor. */
    static Connection connection(Connection real, Executor executor) {
        Connection[] self = new Connection[1];
        self[0] = proxy(Connection.class, (method, arguments) -> switch (method.getName()) {
            case "createStatement", "prepareStatement" ->
                statement(self[0], arguments.length > 0 && arguments[0] instanceof String sql ? sql : null, executor);
            case "getMetaData" ->
                proxy(
                        java.sql.DatabaseMetaData.class,
                        (asked, given) -> asked.getName().equals("getDatabaseMajorVersion")
                                ? 19
                                : asked.invoke(real.getMetaData(), given));
            case "abort" -> {
                real.close();
                yield null;
            }
            default -> method.invoke(real, arguments);
        });
        return self[0];
    }

    /** One row. */
    static ResultSet row(Object... values) {
        return rows("", List.<Object[]>of(values));
    }

    static ResultSet rowIf(boolean there, Object... values) {
        return there ? row(values) : rows("", List.of());
    }

    /** The columns' names are separated by spaces. One that is not among them holds NULL. */
    static ResultSet rows(String names, List<Object[]> rows) {
        List<String> columns = List.of(names.split(" "));
        int[] at = {-1};
        return proxy(ResultSet.class, (method, arguments) -> {
            if (arguments.length == 0) {
                return method.getName().equals("next") ? ++at[0] < rows.size() : nothing(method);
            }
            int index = arguments[0] instanceof Integer number ? number - 1 : columns.indexOf(arguments[0]);
            Object value = index < 0 || index >= rows.get(at[0]).length ? null : rows.get(at[0])[index];
            return value == null
                    ? nothing(method)
                    : switch (method.getName()) {
                        case "getString" -> value.toString();
                        case "getInt" -> Integer.valueOf(value.toString());
                        case "getLong" -> Long.valueOf(value.toString());
                        default -> value;
                    };
        });
    }

    private static PreparedStatement statement(Connection connection, String prepared, Executor executor) {
        List<Object> parameters = new ArrayList<>();
        return proxy(PreparedStatement.class, (method, arguments) -> {
            if (method.getName().startsWith("execute")) {
                ResultSet result =
                        executor.execute(arguments.length > 0 ? (String) arguments[0] : prepared, parameters);
                return method.getName().equals("executeQuery") ? result : nothing(method);
            } else if (arguments.length == 2) {
                parameters.add(arguments[1]);
            }
            return method.getName().equals("getConnection") ? connection : nothing(method);
        });
    }

    private static Object nothing(Method method) {
        return Map.<Class<?>, Object>of(boolean.class, false, int.class, 0, long.class, 0L)
                .get(method.getReturnType());
    }
}
