package io.headwater.benchmarks.tables;

import io.headwater.benchmarks.BrokerProcess;
import io.headwater.benchmarks.Checkout;
import io.headwater.benchmarks.Child;
import io.headwater.benchmarks.Machine;
import io.headwater.benchmarks.MarkdownTable;
import io.headwater.benchmarks.Workspace;
import io.headwater.testing.TestDatabase;
import io.headwater.testing.TestPostgres;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "tables", description = "Times one loader with many tables, in a heap of 1 GiB.")
public final class TablesBenchmark implements Callable<Integer> {
    @Option(names = "--tables", description = "Default: 1000.")
    int tables = 1000;

    @Option(names = "--rows", description = "In each table. Default: 1000.")
    int rows = 1000;

    @Option(names = "--heap", paramLabel = "SIZE", description = "The loader's -Xmx. Default: 1g.")
    String heap = "1g";

    @Override
    public Integer call() throws Exception {
        try (Workspace workspace = new Workspace("tables")) {
            String launcher = Checkout.headwater(workspace).toString();
            TestPostgres postgres =
                    workspace.own(new TestPostgres("shared_buffers=1GB", "max_wal_size=32GB", "autovacuum=off"));
            TestDatabase source = postgres.database();
            TestDatabase target = postgres.database();
            Files.writeString(workspace.file("tables.yaml"), """
                    kafka: {bootstrap.servers: "%s"}
                    schema-registry: built-in
                    connections:
                      source: {url: "%s", user: %s}
                      target: {url: "%s", user: %3$s}
                    producers:
                      producer: {connection: source, tables: ["public.*"]}
                    loaders:
                      loader: {connection: target, topics: ["source.*"]}
                    """.formatted(
                    new BrokerProcess(workspace).bootstrapServers(), source.url(), source.user(), target.url()));

            MarkdownTable results = new MarkdownTable(List.of("Stage", "Time"));
            for (boolean first : List.of(true, false)) {
                System.err.println("Writing to the source, and capturing it");
                source.execute(each(first
                                ? "CREATE TABLE T (id bigint PRIMARY KEY, name varchar(40) NOT NULL, amount numeric(12,2), at timestamptz);"
                                        + " INSERT INTO T SELECT i, md5(i::text), i / 7.0, now() FROM generate_series(1, "
                                        + rows + ") i"
                                : "UPDATE T SET amount = amount + 1 WHERE id % 10 = 0")
                        .toArray(String[]::new));
                workspace.run("producer-" + first, run(launcher, "producer"));
                try (Child loader = workspace.start("loader-" + first, run(launcher, "loader"))) {
                    loader.awaitSuccess();
                    results.add(List.of(
                            first ? "Create and fill" : "Update a tenth",
                            String.format(Locale.ROOT, "%.1f s", loader.age().toMillis() / 1000.0)));
                    if (!checksums(target).equals(checksums(source))) {
                        throw loader.failure("left tables that differ from the source's");
                    }
                }
            }
            System.out.println(results);
            System.out.printf(
                    Locale.ROOT,
                    "%,d tables of %,d rows, -Xmx%s.%n- Machine: %s%n",
                    tables,
                    rows,
                    heap,
                    Machine.describe());
        }
        return 0;
    }

    private Stream<String> each(String sql) {
        return IntStream.range(0, tables).mapToObj(i -> sql.replaceAll("\\bT\\b", "t" + i));
    }

    private List<String> checksums(TestDatabase database) {
        return database.rows(each("SELECT 'T', sum(hashtext(ROW(id, name, amount, at)::text)) FROM T")
                .collect(Collectors.joining(" UNION ALL ", "", " ORDER BY 1")));
    }

    private ProcessBuilder run(String launcher, String service) {
        ProcessBuilder builder =
                new ProcessBuilder(launcher, "run", "tables.yaml", "--only", service, "--until-caught-up");
        builder.environment().put("JAVA_OPTS", "-Xmx" + (service.equals("loader") ? heap : "1g"));
        return builder;
    }
}
