package io.headwater.app.pipeline;

import io.headwater.app.rules.RulesSection;
import io.headwater.app.server.ServerSettings;
import io.headwater.databases.Database;
import io.headwater.feeds.Feed;
import io.headwater.operations.alerts.Alert;
import io.headwater.runtime.Service;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads and checks a pipeline file. It connects to nothing. */
public final class PipelineFile {
    private static final String NAME = "[A-Za-z0-9][A-Za-z0-9_-]{0,99}";

    private final Path file;
    private final Section top;
    private final List<String> mistakes = new ArrayList<>();
    private final Map<String, Setting> serviceNames = new HashMap<>();

    private PipelineFile(Path file, Section top) {
        this.file = file;
        this.top = top;
    }

    /** Reads it with this process's environment. */
    public static Pipeline read(Path file) {
        return read(file, System::getenv);
    }

    /**
     * Reads it.
     *
     * @throws BadFileException naming the first mistake of each part of the file
     */
    public static Pipeline read(Path file, UnaryOperator<@Nullable String> environment) {
        Section top = Yaml.read(file, environment)
                .section(
                        "name",
                        "kafka",
                        "embedded-kafka",
                        "schema-registry",
                        "server",
                        "metrics",
                        "alerts",
                        "connections",
                        "producers",
                        "rules",
                        "loaders",
                        "feeds");
        return new PipelineFile(file, top).pipeline();
    }

    private Pipeline pipeline() {
        Optional<String> name = attempt(this::name);
        Optional<Pipeline.Kafka> kafka = attempt(() -> KafkaSection.kafka(top, file));
        Optional<Map<String, String>> registry = attempt(() -> KafkaSection.registry(top));
        Optional<ServerSettings> server =
                top.find("server").flatMap(setting -> attempt(() -> ServerSection.read(setting, file)));

        Map<String, Optional<Database>> databases = new HashMap<>();
        entries("connections")
                .forEach((connection, setting) ->
                        databases.put(connection, attempt(() -> Connections.read(connection, setting))));
        Connections connections = new Connections(databases);

        List<Service> services = new ArrayList<>();
        services.addAll(
                services("producers", (service, setting) -> ProducerSection.read(service, setting, connections)));
        services.addAll(
                inOrderOfFlow(services("rules", (service, setting) -> RulesSection.read(service, setting, file))));
        services.addAll(services("loaders", (service, setting) -> LoaderSection.read(service, setting, connections)));
        List<Feed> feeds = services("feeds", FeedSection::read);
        if (!feeds.isEmpty() && top.find("server").isEmpty()) {
            mistakes.add(top.require("feeds")
                    .mistake("only a server can serve these. Add server: {port: 8080}.")
                    .getMessage());
        }
        Optional<ServerSettings> metrics =
                top.find("metrics").flatMap(setting -> attempt(() -> MetricsSection.read(setting, file)));
        List<Alert> alerts = top.find("alerts")
                .flatMap(setting -> attempt(() -> AlertSection.read(setting, serviceNames.keySet())))
                .orElse(List.of());
        if (mistakes.isEmpty() && services.isEmpty() && alerts.isEmpty() && server.isEmpty()) {
            mistakes.add(file + ":1: there is nothing to run. Add producers, rules, loaders or a server.");
        }
        if (!mistakes.isEmpty()) {
            throw new BadFileException(mistakes.stream().distinct().toList());
        }
        return new Pipeline(
                name.orElseThrow(),
                kafka.orElseThrow(),
                registry.orElse(null),
                server.orElse(null),
                metrics.orElse(null),
                alerts,
                connections.all(),
                services,
                feeds);
    }

    private String name() {
        return top.find("name")
                .map(setting -> checkedName(setting.word(), setting))
                .orElseGet(() -> String.valueOf(file.getFileName())
                        .replaceFirst("(?<=.)\\.[^.]*$", "")
                        .replaceAll("[^A-Za-z0-9_-]", "-"));
    }

    private <T> List<T> services(String section, BiFunction<String, Setting, T> reader) {
        List<T> services = new ArrayList<>();
        entries(section)
                .forEach((name, setting) -> attempt(() -> reader.apply(serviceName(name, setting), setting))
                        .ifPresent(services::add));
        return services;
    }

    private String serviceName(String name, Setting setting) {
        if (name.equalsIgnoreCase("server")) {
            throw setting.mistake("the name server stands for the server. Choose another.");
        }
        Setting other = serviceNames.put(name.toLowerCase(Locale.ROOT), setting);
        if (other != null) {
            throw setting.mistake("the service at " + other.location() + " has this name too. Rename one.");
        }
        return checkedName(name, setting);
    }

    /** Each rule service comes after the one that writes what it reads. */
    private List<Service> inOrderOfFlow(List<Service> rules) {
        Map<String, String> writers = new HashMap<>();
        for (Service service : rules) {
            for (String topic : service.outputs()) {
                String other = writers.put(topic, service.name());
                if (other != null) {
                    mistakes.add(top.require("rules")
                            .mistake(other + " and " + service.name() + " both write " + topic
                                    + ", which holds one table. Give each a topic of its own.")
                            .getMessage());
                }
            }
        }
        List<Service> ordered = new ArrayList<>();
        List<Service> waiting = new ArrayList<>(rules);
        while (!waiting.isEmpty()) {
            Optional<Service> ready = waiting.stream()
                    .filter(reader -> waiting.stream()
                            .flatMap(writer -> writer.outputs().stream())
                            .noneMatch(reader.inputs()::contains))
                    .findFirst();
            if (ready.isEmpty()) {
                List<String> names = waiting.stream().map(Service::name).toList();
                mistakes.add(top.require("rules")
                        .mistake(String.join(", ", names)
                                + " would pass records round in a circle. Change a from or a to.")
                        .getMessage());
                break;
            }
            waiting.remove(ready.get());
            ordered.add(ready.get());
        }
        return ordered;
    }

    private static String checkedName(String name, Setting setting) {
        if (!name.matches(NAME)) {
            throw setting.mistake(
                    "a name has up to 100 ASCII letters, digits, hyphens and underscores, and begins with a"
                            + " letter or digit, since Kafka uses it too.");
        }
        return name;
    }

    private Map<String, Setting> entries(String section) {
        return top.find(section).flatMap(setting -> attempt(setting::entries)).orElse(Map.of());
    }

    private <T> Optional<T> attempt(Supplier<@Nullable T> reading) {
        try {
            return Optional.ofNullable(reading.get());
        } catch (BadFileException e) {
            mistakes.add(String.valueOf(e.getMessage()));
            return Optional.empty();
        } catch (Connections.AlreadyReported e) {
            return Optional.empty();
        }
    }
}
