package io.headwater.lineage.event;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.lineage.event.Mention.Role;
import io.headwater.lineage.event.Occasion.Phase;
import io.headwater.lineage.event.Statement.Job;
import io.headwater.lineage.event.Statement.Says;
import io.headwater.metadata.Certainty;
import io.headwater.metadata.MetadataTopics;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads OpenLineage run, job and dataset events. Every method throws {@link MalformedEventException}. */
public final class EventReader {
    private static final ObjectReader JSON =
            new ObjectMapper().reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private enum EventType {
        START(Phase.ACTIVE),
        RUNNING(Phase.ACTIVE),
        COMPLETE(Phase.COMPLETED),
        ABORT(Phase.ABORTED),
        FAIL(Phase.FAILED),
        OTHER(Phase.UNSAID);

        private final Phase phase;

        EventType(Phase phase) {
            this.phase = phase;
        }
    }

    private EventReader() {}

    public static JsonNode parse(byte[] event) {
        if (event.length > MetadataTopics.MAX_EVENT_BYTES) {
            throw tooLarge();
        }
        try {
            return JSON.readTree(event);
        } catch (IOException e) {
            throw notJson(e);
        }
    }

    public static MalformedEventException tooLarge() {
        return new MalformedEventException("The event is larger than " + (MetadataTopics.MAX_EVENT_BYTES >> 20)
                + " MiB. Spread its datasets over several events of one run");
    }

    /** Jackson's own message may quote the text, so only the place is passed on. */
    public static MalformedEventException notJson(IOException cause) {
        if (cause instanceof StreamConstraintsException) {
            return new MalformedEventException("The JSON is nested deeper than 1,000 levels, or has an overlong token");
        }
        JsonLocation at = cause instanceof JsonProcessingException json ? json.getLocation() : null;
        return new MalformedEventException("The text is not JSON"
                + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()));
    }

    /** Strips the JSON of configuration and credentials, in place, and reads what is left. */
    public static Event read(JsonNode json) {
        Field event = Field.root(json);
        if (!(json instanceof ObjectNode object)) {
            throw event.wrong("must be a JSON object");
        }
        Stripping.strip(object);
        long time = time(event.get("eventTime"));
        event.get("producer").name();
        Field run = event.get("run");
        if (event.get("dataset").present() && !event.get("job").present() && !run.present()) {
            return new Event(Occasion.of(time, "", Phase.UNSAID), ofDataset(event.get("dataset")));
        }
        if (!event.get("job").present()) {
            throw event.get("job").wrong("is missing. An event needs a job, or else a dataset");
        }
        Phase phase = event.get("eventType").choice(EventType.OTHER).phase;
        if (!run.present()) {
            if (Objects.requireNonNullElse(event.get("schemaURL").text(), "").endsWith("/RunEvent")) {
                throw run.wrong("is missing, though schemaURL names a RunEvent");
            }
            return new Event(Occasion.of(time, "", Phase.UNSAID), ofJob(Says.JOB, event));
        }
        Field instance = run.facet("headwater_instance");
        Occasion occasion = new Occasion(
                time,
                run.get("runId").name(),
                phase,
                instance.get("host").said(),
                instance.get("version").said(),
                run.facet("errorMessage").get("message").said());
        Field declaration = run.facet("headwater_declaration");
        return new Event(occasion, declaration.present() ? ofInstance(declaration, event) : ofJob(Says.RUN, event));
    }

    private static long time(Field field) {
        try {
            return Times.parse(field.name());
        } catch (DateTimeException e) {
            throw field.wrong("must be a time such as 2027-01-02T08:00:00Z");
        }
    }

    /** A dataset that declares its own sources, as a view does, gets a job of its name to carry them. */
    private static Statement ofDataset(Field dataset) {
        DatasetReader datasets = new DatasetReader(false);
        Mention described = datasets.mention(dataset, Role.DESCRIBED);
        datasets.derive(described.dataset(), dataset);
        if (datasets.derivations().isEmpty()) {
            return Statement.of(Says.DATASETS, null, datasets.mentions());
        }
        DatasetName name = described.dataset();
        Job view = new Job(name.namespace(), name.name(), null, "view", About.UNSAID, null, null);
        return new Statement(Says.JOB, view, datasets.mentions(), datasets.derivations(), null, null);
    }

    private static Statement ofJob(Says says, Field event) {
        DatasetReader datasets = new DatasetReader(false);
        datasets.readAll(event);
        Field job = event.get("job");
        Job facts = job(job, job.facet("jobType").get("jobType"), DatasetReader.about(job, false));
        return new Statement(says, facts, datasets.mentions(), datasets.derivations(), null, null);
    }

    private static Statement ofInstance(Field declaration, Field event) {
        Field version = declaration.get("formatVersion");
        if (version.json().asInt() > MetadataTopics.FORMAT_VERSION) {
            throw version.wrong("is newer than this release reads. Upgrade Headwater's server");
        }
        String says = declaration.get("says").name();
        Field job = event.get("job");
        Job facts =
                job(job, declaration.get("kind"), says.equals("list") ? DatasetReader.about(job, true) : About.UNSAID);
        return switch (says) {
            case "flow" -> flow(facts, declaration.get("flow"), event);
            case "list" -> list(facts, declaration, event);
            case "retire" -> Statement.of(Says.RETIRE, facts, List.of());
            default -> Statement.of(Says.PRESENCE, facts, List.of());
        };
    }

    private static Statement flow(Job job, Field flow, Field event) {
        DatasetReader datasets = new DatasetReader(true);
        datasets.readAll(event);
        Map<String, String> properties = new TreeMap<>();
        flow.get("properties")
                .members()
                .forEach(member -> properties.put(member.key(), member.json().asText()));
        Statement.Flow facts =
                new Statement.Flow(flow.get("id").name(), flow.get("certainty").choice(Certainty.INFERRED), properties);
        return new Statement(Says.FLOW, job, datasets.mentions(), datasets.derivations(), facts, null);
    }

    private static Statement list(Job job, Field declaration, Field event) {
        Field all = declaration.get("all");
        Statement.Holding holding = new Statement.Holding(
                declaration.get("held").names(),
                all.present() ? all.names() : null,
                declaration.get("observed").flag(false));
        List<String> internal = event.get("job")
                .facet("headwater_topology")
                .get("internalTopics")
                .names();
        // A Streams app keeps its internal topics in the cluster of its inputs.
        List<Mention> mentions = event.get("inputs").items().stream()
                .map(DatasetReader::name)
                .filter(input -> "kafka".equals(Namespaces.engine(input.namespace())))
                .limit(1)
                .flatMap(input -> internal.stream().map(topic -> Mention.of(input.withName(topic), Role.INTERNAL)))
                .toList();
        return new Statement(Says.LIST, job, mentions, List.of(), null, holding);
    }

    private static Job job(Field job, Field role, About about) {
        return new Job(
                job.get("namespace").name(),
                job.get("name").name(),
                label(job.facet("jobType").get("integration")),
                label(role),
                about,
                job.facet("sql").get("query").said(),
                job.facet("headwater_topology").get("description").said());
    }

    private static @Nullable String label(Field field) {
        String text = field.said();
        return text == null ? null : text.toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
