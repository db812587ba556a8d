package io.headwater.app.rules;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.headwater.app.ask.Table;
import io.headwater.app.pipeline.BadFileException;
import io.headwater.app.pipeline.Pipeline;
import io.headwater.app.pipeline.PipelineFile;
import io.headwater.app.run.Clusters;
import io.headwater.app.run.KafkaAccess;
import io.headwater.rules.service.DryRun;
import io.headwater.rules.steps.RuleException;
import io.headwater.rules.steps.RuleSet;
import io.headwater.runtime.Cluster;
import io.headwater.schematypes.Audit;
import io.headwater.schematypes.Audit.Verdict;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableSchema;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code headwater try}. */
@Command(name = "try", description = "Show what a rule service makes of recent records, or of a file. Writes nothing.")
public final class TryCommand implements Callable<Integer> {
    private static final int WIDEST_VALUE = 48;

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Parameters(index = "0", paramLabel = "FILE", description = "The pipeline file.")
    private Path file = Path.of("");

    @Parameters(index = "1", paramLabel = "RULES", description = "The rule service's name.")
    private String name = "";

    @Option(names = "--sample", paramLabel = "F.jsonl", description = "Take the rows from this JSON Lines file.")
    private @Nullable Path sampleFile;

    @Option(names = "--limit", paramLabel = "N", description = "How many recent records to take; 10 if not given.")
    private int limit = 10;

    @Option(names = "--json", description = "Print JSON, for scripts.")
    private boolean json;

    @Override
    public Integer call() throws JsonProcessingException {
        if (limit < 1 || limit > 10_000) {
            throw new picocli.CommandLine.ParameterException(
                    spec.commandLine(), "--limit is a number from 1 to 10000.");
        }
        Pipeline pipeline = PipelineFile.read(file);
        RuleSet rules = RulesSection.named(name, pipeline, file);
        Trial trial;
        try {
            trial = sampleFile == null ? onRecent(pipeline, rules) : onSample(pipeline, rules, Sample.read(sampleFile));
        } catch (RuleException e) {
            throw new BadFileException(String.valueOf(e.getMessage()));
        }
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(Workbench.JSON.writeValueAsString(trial));
        } else {
            print(trial, out);
        }
        out.flush();
        return ExitCode.OK;
    }

    private Trial onRecent(Pipeline pipeline, RuleSet rules) {
        return withKafka(pipeline, rules, run -> {
            TableSchema schema = run.schema(rules.from())
                    .orElseThrow(() -> new HeadwaterException("Cannot try the rules: " + rules.from()
                            + " has no records yet. Run its producer first, or give rows with --sample."));
            return Trial.of(rules, schema, run::table, run.recent(rules.from(), limit));
        });
    }

    /** The schema is the topic's, or else the one that it will have, or else a guess. */
    private Trial onSample(Pipeline pipeline, RuleSet rules, Sample sample) {
        Supplier<TableSchema> foreseen = () -> Foresight.schema(pipeline, rules).orElseGet(() -> {
            spec.commandLine()
                    .getErr()
                    .println("The columns of " + rules.from()
                            + " are not known, so their types are guessed from the sample.");
            return sample.guess(rules.from());
        });
        if (!rules.lookups().isEmpty()) {
            return withKafka(pipeline, rules, run -> {
                TableSchema schema = run.schema(rules.from()).orElseGet(foreseen);
                return Trial.of(rules, schema, run::table, sample.changes(schema));
            });
        }
        Optional<TableSchema> registered;
        try {
            registered = withKafka(pipeline, rules, run -> run.schema(rules.from()));
        } catch (HeadwaterException e) {
            registered = Optional.empty();
        }
        TableSchema schema = registered.orElseGet(foreseen);
        return Trial.of(rules, schema, topic -> io.headwater.rules.steps.Table.empty(schema), sample.changes(schema));
    }

    private static <T> T withKafka(Pipeline pipeline, RuleSet rules, Function<DryRun, T> work) {
        try (KafkaAccess kafka = KafkaAccess.visit(pipeline.kafka());
                Cluster cluster = Clusters.connect(pipeline, kafka.settings());
                DryRun run = new DryRun(cluster, rules)) {
            return work.apply(run);
        }
    }

    private static void print(Trial trial, PrintWriter out) {
        Map<String, String> types = new HashMap<>();
        trial.columns().stream()
                .filter(column -> column.expression() != null)
                .forEach(column -> types.put(column.name(), column.type()));
        Map<String, Integer> fates = new TreeMap<>();
        int number = 0;
        for (Trial.Row row : trial.rows()) {
            fates.merge(row.fate(), 1, Integer::sum);
            Audit audit = row.audit();
            out.println("Record " + ++number + ", "
                    + ChangeType.ofCode(row.change()).name().toLowerCase(Locale.ROOT) + ": " + row.fate()
                    + (row.topic() == null
                            ? " by " + Table.printable(String.valueOf(row.reason()), false)
                            : ", to " + row.topic())
                    + (audit == null || row.topic() == null ? "" : ", quality " + audit.quality()));
            columns(row, types).print(out);
            for (Verdict verdict : audit == null ? List.<Verdict>of() : audit.verdicts()) {
                if (!verdict.rule().equals(row.reason())) {
                    out.println(Table.printable(
                            "  " + verdict.outcome() + "  " + verdict.rule()
                                    + (verdict.reason() == null ? "" : ": " + verdict.reason())
                                    + (verdict.replaced().isEmpty() ? "" : "; replaced " + verdict.replaced()),
                            false));
                }
            }
            out.println();
        }
        out.println(number + (number == 1 ? " record" : " records")
                + fates.entrySet().stream()
                        .map(fate -> ", " + fate.getValue() + " " + fate.getKey())
                        .collect(Collectors.joining())
                + ". Nothing was written.");
    }

    private static Table columns(Trial.Row row, Map<String, String> types) {
        Table table = new Table("  COLUMN", "INPUT", "OUTPUT", "TYPE");
        Map<String, String> outputs = new HashMap<>();
        row.sources().forEach((output, input) -> outputs.put(input, output));
        row.input().forEach((column, value) -> {
            String output = outputs.get(column);
            String result = row.output().isEmpty()
                    ? ""
                    : output == null ? "(dropped)" : shown(row.output().get(output));
            table.add(
                    "  " + column + (output == null || output.equals(column) ? "" : " -> " + output),
                    shown(value),
                    result,
                    result.isEmpty() ? "" : types.getOrDefault(output, ""));
        });
        row.output().forEach((column, value) -> {
            if (!row.sources().containsKey(column)) {
                table.add("  " + column, "", shown(value), types.getOrDefault(column, ""));
            }
        });
        return table;
    }

    /** Quotes show what could not be seen otherwise. */
    private static String shown(@Nullable String value) {
        if (value == null) {
            return "NULL";
        }
        String text = Trial.shortened(value, WIDEST_VALUE);
        return value.isEmpty() || value.equals("NULL") || !value.strip().equals(value) ? "'" + text + "'" : text;
    }
}
