package io.headwater.benchmarks;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Each benchmark is a subcommand, in a package of its own. Results go to standard output, progress to standard error. */
@Command(
        name = "benchmarks/run",
        description = "Measures Headwater, beside its peers where it has any.",
        subcommands = {
            io.headwater.benchmarks.pipeline.PipelineBenchmark.class,
            io.headwater.benchmarks.pipeline.BinlogBenchmark.class,
            io.headwater.benchmarks.shapes.ShapesBenchmark.class,
            io.headwater.benchmarks.latency.LatencyBenchmark.class,
            io.headwater.benchmarks.commands.CommandsBenchmark.class,
            io.headwater.benchmarks.order.OrderBenchmark.class,
            io.headwater.benchmarks.faults.FaultsBenchmark.class,
            io.headwater.benchmarks.lineage.LineageBenchmark.class,
            io.headwater.benchmarks.reporter.ReporterBenchmark.class,
            io.headwater.benchmarks.rules.RulesBenchmark.class,
            io.headwater.benchmarks.feeds.FeedsBenchmark.class,
            io.headwater.benchmarks.trace.TraceBenchmark.class,
        })
public final class Benchmarks {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    private Benchmarks() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmarks())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }
}
