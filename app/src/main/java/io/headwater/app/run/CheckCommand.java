package io.headwater.app.run;

import io.headwater.app.pipeline.Pipeline;
import io.headwater.app.pipeline.PipelineFile;
import io.headwater.app.server.ServerSettings;
import io.headwater.feeds.Feed;
import io.headwater.feeds.FeedCheck;
import io.headwater.runtime.Checkup;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Faults;
import io.headwater.runtime.Glob;
import io.headwater.runtime.Service;
import io.headwater.runtime.ServiceContext;
import io.headwater.schematypes.TableSchema;
import io.headwater.wire.SharedTopics;
import io.headwater.wire.TopicRegistry;
import io.headwater.wire.Topics;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** {@code headwater check}. */
@Command(
        name = "check",
        description = "Test connections, grants and log settings, and print the DDL that would run. Changes nothing.")
public final class CheckCommand implements Callable<Integer>, Checkup {
    @Parameters(paramLabel = "FILE", description = "The pipeline file.")
    private Path file = Path.of("");

    private final Map<String, TableSchema> topics = new TreeMap<>();
    private String id = "";
    private int problems;

    private interface Part {
        void check() throws Exception;
    }

    @Override
    public Integer call() throws Exception {
        Pipeline pipeline = PipelineFile.read(file);
        if (Optional.ofNullable(pipeline.server())
                .map(ServerSettings::tls)
                .map(Supplier::get)
                .isPresent()) {
            part("server", () -> passed("Its certificate and its key belong together."));
        }
        part("kafka", () -> checkKafka(pipeline));
        for (Service service : pipeline.services()) {
            id = ServiceContext.id(pipeline.name(), service.name());
            part(service.name(), () -> service.check(this));
        }
        for (Feed feed : pipeline.feeds()) {
            part(feed.name(), () -> FeedCheck.run(feed, this));
        }
        System.out.println(
                problems == 0 ? "No problems found." : problems + (problems == 1 ? " problem." : " problems."));
        return problems == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Map<String, TableSchema> topics() {
        return topics;
    }

    @Override
    public void passed(String finding) {
        print("ok", finding);
    }

    @Override
    public void problem(String causeAndCure) {
        problems++;
        print("PROBLEM", causeAndCure);
    }

    @Override
    public void wouldRun(String sql) {
        print("would run", sql + ";");
    }

    private void part(String name, Part part) throws Exception {
        System.out.println(name);
        try {
            part.check();
        } catch (Exception e) {
            if (!Faults.foreseen(e)) {
                throw e;
            }
            problem(Faults.describe(e));
        }
        System.out.println();
    }

    private void checkKafka(Pipeline pipeline) {
        if (!(pipeline.kafka() instanceof Pipeline.External external)) {
            passed("It is embedded, with its data in " + ((Pipeline.Embedded) pipeline.kafka()).directory() + ".");
            return;
        }
        try (Cluster cluster = Clusters.connect(pipeline, external.settings())) {
            passed("A broker answers at " + external.settings().get("bootstrap.servers") + ".");
            Set<String> existing = Topics.await(cluster.admin().listTopics().names());
            if (pipeline.registry() != null) {
                cluster.registry().schema(1);
                passed("The schema registry answers.");
            } else if (!existing.contains(TopicRegistry.TOPIC)) {
                // Asking the built-in registry would create its topic.
                return;
            }
            List<Glob> read = Stream.concat(
                            pipeline.services().stream().flatMap(service -> service.inputs().stream()),
                            pipeline.feeds().stream().flatMap(feed -> feed.topics().stream()))
                    .map(Glob::new)
                    .toList();
            topics.putAll(SharedTopics.tables(
                    cluster.registry(),
                    existing.stream()
                            .filter(topic -> read.stream().anyMatch(glob -> glob.matches(topic)))
                            .toList()));
        }
    }

    private static void print(String label, String text) {
        System.out.println("  " + label + " ".repeat(11 - label.length()) + text.replace("\n", "\n" + " ".repeat(13)));
    }
}
