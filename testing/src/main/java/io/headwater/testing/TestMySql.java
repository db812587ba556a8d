package io.headwater.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/** A real MariaDB or MySQL server with a row binlog, on a free loopback port. Its user root has no password. */
public final class TestMySql implements AutoCloseable {
    private static final String MYSQL_VERSION = "8.4";
    private static final Map<String, TestMySql> SHARED = new HashMap<>();

    /** Quick, lenient and in an awkward zone, so that Headwater's own session settings are what counts. */
    private static final String[] SHARED_SETTINGS = {
        "--default-time-zone=+05:45",
        "--sql-mode=",
        "--innodb-flush-log-at-trx-commit=0",
        "--sync-binlog=0",
        "--innodb-doublewrite=0",
        "--performance-schema=OFF"
    };

    private final Path directory = Scratch.directory("mysql");
    private final int port = Ports.next();
    private final String scheme;
    private final List<String> command = new ArrayList<>();
    private @Nullable Process server;

    private TestMySql(String scheme, Path program, List<String> install, List<String> settings) {
        this.scheme = scheme;
        // A server that starts deletes the temporary tables that it finds, and their owner then crashes.
        List<String> common = List.of(
                "--datadir=" + directory.resolve("data"),
                "--tmpdir=" + directory,
                "--user=" + System.getProperty("user.name"));
        List<String> installation = new ArrayList<>(install);
        installation.addAll(common);
        if (launch(installation).onExit().join().exitValue() != 0) {
            throw failure();
        }
        command.addAll(List.of(program.toString(), "--no-defaults"));
        command.addAll(common);
        command.addAll(List.of(
                "--port=" + port,
                "--bind-address=127.0.0.1",
                "--socket=" + directory.resolve("socket"),
                "--server-id=1",
                "--log-bin=binlog",
                "--binlog-format=ROW",
                "--character-set-server=utf8mb4"));
        command.addAll(settings);
        start();
    }

    /** Starts a MariaDB server of the caller's own, with these options added to its command line. */
    public static TestMySql mariadb(String... settings) {
        List<String> install = List.of(
                onPath("mariadb-install-db").toString(),
                "--no-defaults",
                "--auth-root-authentication-method=normal",
                "--skip-test-db");
        return new TestMySql("mariadb", onPath("mariadbd"), install, List.of(settings));
    }

    /** The same for MySQL. */
    public static TestMySql mysql(String... settings) {
        return mysqlOfVersion(MYSQL_VERSION, settings);
    }

    /** The same for any version of MySQL that scripts/test lists. */
    public static TestMySql mysqlOfVersion(String version, String... settings) {
        String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", System.getenv("HOME") + "/.cache");
        Path program = Path.of(cache, "headwater", "mysql-" + version, "bin", "mysqld");
        if (!Files.isExecutable(program)) {
            throw new IllegalStateException(program + " is missing; scripts/test installs it");
        }
        List<String> all = new ArrayList<>(List.of("--loose-mysqlx=OFF"));
        all.addAll(List.of(settings));
        return new TestMySql(
                "mysql", program, List.of(program.toString(), "--no-defaults", "--initialize-insecure"), all);
    }

    /** The MariaDB server that the tests of this JVM share. */
    public static TestMySql sharedMariadb() {
        return shared("mariadb", () -> mariadb(SHARED_SETTINGS));
    }

    /** The MySQL server that the tests of this JVM share. */
    public static TestMySql sharedMysql() {
        return shared("mysql", () -> mysql(SHARED_SETTINGS));
    }

    public int port() {
        return port;
    }

    /** Creates an empty database. */
    public TestDatabase database() {
        String name = Scratch.name("db");
        database("mysql").execute("CREATE DATABASE " + name);
        return database(name);
    }

    /** A database that exists already. */
    public TestDatabase database(String name) {
        return new TestDatabase("jdbc:" + scheme + "://127.0.0.1:" + port + "/" + name, "root");
    }

    public void start() {
        Process started = launch(command);
        server = started;
        Awaitility.await().atMost(Duration.ofMinutes(2)).until(() -> {
            try (Connection connection = database("mysql").connect()) {
                return connection.isValid(0);
            } catch (SQLException e) {
                if (!started.isAlive()) {
                    throw failure();
                }
                return false;
            }
        });
    }

    /** Stops the server as a crash would. */
    public void stop() {
        if (server != null) {
            server.destroyForcibly().onExit().join();
        }
    }

    @Override
    public void close() {
        stop();
        Scratch.delete(directory);
    }

    private static synchronized TestMySql shared(String name, Supplier<TestMySql> start) {
        return SHARED.computeIfAbsent(name, absent -> {
            TestMySql server = start.get();
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
            return server;
        });
    }

    private static Path onPath(String program) {
        String path = System.getenv().getOrDefault("PATH", "") + File.pathSeparator + "/usr/sbin";
        return Arrays.stream(path.split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("MariaDB is not installed; scripts/test installs it"));
    }

    private Process launch(List<String> arguments) {
        try {
            return new ProcessBuilder(arguments)
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.appendTo(directory.resolve("log").toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private IllegalStateException failure() {
        try {
            return new IllegalStateException(scheme + " did not start: " + Files.readString(directory.resolve("log")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
