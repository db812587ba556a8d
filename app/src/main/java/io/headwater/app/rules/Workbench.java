package io.headwater.app.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.headwater.app.pipeline.BadFileException;
import io.headwater.app.pipeline.Setting;
import io.headwater.app.pipeline.Yaml;
import io.headwater.rules.service.DryRun;
import io.headwater.rules.steps.Rule;
import io.headwater.rules.steps.RuleSet;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Service;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableSchema;
import io.javalin.config.RoutesConfig;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.TooManyRequestsResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The REST routes behind the UI's workbench. They show row values and write nothing. */
public final class Workbench {
    public static final String PATH = "/api/v1/rules";

    static final ObjectMapper JSON = JsonMapper.builder()
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .build();

    private static final int MAX_ROWS = 200;
    private static final Pattern MISTAKE = Pattern.compile("(steps|sample):(\\d+): (.*)", Pattern.DOTALL);

    private final Cluster cluster;
    private final List<Known> services;

    /** Each trial may load whole tables. */
    private final Semaphore turns = new Semaphore(2);

    private record Known(String name, String from, String to, String steps) {}

    private record Request(
            @Nullable String topic,
            @Nullable String steps,
            @Nullable String sample,
            @Nullable Integer limit) {}

    private record Input(String name, String type) {}

    private record Mistake(@Nullable String in, @Nullable Integer line, String message) {}

    private record Reply(
            List<Input> inputs,
            List<Mistake> mistakes,
            @Nullable Trial trial) {}

    /** Takes the services of the server's own pipeline file. */
    public Workbench(Cluster cluster, List<Service> services) {
        this.cluster = cluster;
        this.services = RulesSection.all(services).stream()
                .map(rules -> new Known(rules.name(), rules.from(), rules.to(), StepsYaml.write(rules.steps())))
                .toList();
    }

    public void register(RoutesConfig routes) {
        routes.get(PATH, context -> send(context, Map.of("services", services)));
        routes.post(PATH + "/try", context -> {
            Request request = request(context);
            if (!turns.tryAcquire(10, TimeUnit.SECONDS)) {
                throw new TooManyRequestsResponse("Other trials are still running. Try again.");
            }
            try {
                send(context, run(request));
            } finally {
                turns.release();
            }
        });
    }

    private static Request request(Context context) {
        try {
            Request request = JSON.readValue(context.bodyAsBytes(), Request.class);
            if (request != null
                    && request.topic != null
                    && request.topic.matches(RulesSection.TOPIC)
                    && (request.limit == null || (request.limit >= 1 && request.limit <= MAX_ROWS))) {
                return request;
            }
        } catch (IOException e) {
            throw new BadRequestResponse("Send a JSON object with topic and steps, and if wanted sample and limit.");
        }
        throw new BadRequestResponse("topic must be a topic's name, and limit a number from 1 to " + MAX_ROWS + ".");
    }

    private Reply run(Request request) {
        String topic = requireNonNull(request.topic);
        List<Mistake> mistakes = new ArrayList<>();
        RuleSet rules = new RuleSet(
                "workbench", topic, "output", "quarantine", steps(requireNonNullElse(request.steps, ""), mistakes));
        try (DryRun run = new DryRun(cluster, rules)) {
            TableSchema schema = schema(run, topic);
            List<Input> inputs = schema.columns().stream()
                    .map(column -> new Input(column.name(), column.type().toString()))
                    .toList();
            try {
                if (mistakes.isEmpty()) {
                    List<Change> changes = request.sample == null || request.sample.isBlank()
                            ? run.recent(topic, requireNonNullElse(request.limit, 20))
                            : new Sample("sample", request.sample)
                                    .changes(schema).stream().limit(MAX_ROWS).toList();
                    return new Reply(inputs, mistakes, Trial.of(rules, schema, run::table, changes));
                }
            } catch (BadFileException | HeadwaterException e) {
                mistakes.addAll(mistakes(e));
            }
            return new Reply(inputs, mistakes, null);
        }
    }

    private static TableSchema schema(DryRun run, String topic) {
        try {
            return run.schema(topic)
                    .orElseThrow(() ->
                            new NotFoundResponse("This server's cluster has no topic " + topic + " with a schema."));
        } catch (HeadwaterException e) {
            throw new BadRequestResponse(String.valueOf(e.getMessage()));
        }
    }

    /** A caller must neither read the server's environment nor have it load classes. */
    private static List<Rule> steps(String yaml, List<Mistake> mistakes) {
        try {
            Setting steps = Yaml.parse("steps", yaml, variable -> variable.endsWith("SECRET") ? "workbench" : null);
            return steps.isEmpty()
                    ? List.of()
                    : Steps.read(steps, item -> {
                        throw item.mistake("the workbench runs no java step. Leave it out here, or use headwater try.");
                    });
        } catch (BadFileException e) {
            mistakes.addAll(mistakes(e));
            return List.of();
        }
    }

    private static List<Mistake> mistakes(RuntimeException failure) {
        return String.valueOf(failure.getMessage())
                .lines()
                .map(text -> {
                    Matcher parts = MISTAKE.matcher(text);
                    return parts.matches()
                            ? new Mistake(parts.group(1), Integer.valueOf(parts.group(2)), parts.group(3))
                            : new Mistake(null, null, text);
                })
                .toList();
    }

    private static void send(Context context, Object reply) throws JsonProcessingException {
        context.header("Cache-Control", "no-store")
                .contentType("application/json")
                .result(JSON.writeValueAsBytes(reply));
    }
}
