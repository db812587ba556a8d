package io.headwater.lineage;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Builds OpenLineage events tersely. A dataset is {@code "name"}, {@code "namespace name"}, or either with columns, as
 * in {@code "sales(id int key, amount numeric(10,2))"}.
 */
public final class TestEvent {
    public static final String DB = "postgres://db:5432";
    static final ObjectMapper JSON = new ObjectMapper();
    static final Instant ORIGIN = Instant.parse("2020-01-01T00:00:00Z");

    public final ObjectNode json = JSON.createObjectNode().put("producer", "urn:test");
    private ObjectNode last = json;

    private TestEvent(int second) {
        json.put("eventTime", time(second));
    }

    public static String time(int second) {
        return ORIGIN.plusSeconds(second).toString();
    }

    /** The start of a run of its own. */
    public static TestEvent run(String job, int second) {
        TestEvent event = new TestEvent(second).type("START").of(job + "@" + second);
        event.last = event.json.putObject("job").put("namespace", "test").put("name", job);
        return event;
    }

    public static TestEvent dataset(String dataset, int second) {
        TestEvent event = new TestEvent(second);
        event.last = described(dataset);
        event.json.set("dataset", event.last);
        return event;
    }

    /** An event of one of Headwater's own instances, which runs on the host of its name. */
    public static TestEvent says(String says, String job, String instance, int second) {
        TestEvent event = run(job, second).of(instance).type(says.equals("end") ? "COMPLETE" : "RUNNING");
        event.declaration().put("formatVersion", 1).put("says", says).put("kind", "rules");
        event.json
                .withObject("/run/facets/headwater_instance")
                .put("host", instance)
                .put("version", "1.0");
        return event;
    }

    public static TestEvent flow(String job, String instance, String id, int second) {
        TestEvent event = says("flow", job, instance, second);
        event.declaration().putObject("flow").put("id", id).put("certainty", "declared");
        return event;
    }

    public static TestEvent list(String job, String instance, int second, String... all) {
        TestEvent event = says("list", job, instance, second);
        event.declaration().set("held", JSON.valueToTree(all));
        event.declaration().set("all", JSON.valueToTree(all));
        return event;
    }

    public ObjectNode declaration() {
        return json.withObject("/run/facets/headwater_declaration");
    }

    public TestEvent kind(String kind) {
        declaration().put("kind", kind);
        return this;
    }

    public TestEvent property(String key, String value) {
        declaration().withObject("/flow/properties").put(key, value);
        return this;
    }

    public TestEvent of(String run) {
        json.withObject("/run").put("runId", run);
        return this;
    }

    public TestEvent type(String type) {
        json.put("eventType", type);
        return this;
    }

    public TestEvent reads(String... datasets) {
        return add("inputs", datasets);
    }

    public TestEvent writes(String... datasets) {
        return add("outputs", datasets);
    }

    /** Gives a facet to the job or dataset that was named last. */
    public TestEvent facet(String name, Map<String, ?> content) {
        last.withObject("/facets").set(name, JSON.valueToTree(content));
        return this;
    }

    public TestEvent owner(String name) {
        return facet("ownership", Map.of("owners", List.of(Map.of("name", name))));
    }

    public TestEvent tag(String tag, String column) {
        last.withArray("/facets/tags/tags")
                .addObject()
                .put("key", tag)
                .put("value", "true")
                .put("field", column);
        return this;
    }

    /** Columns of the same name, as in {@code copies("sales", "id", "amount")}. */
    public TestEvent copies(String input, String... columns) {
        for (String column : columns) {
            source(column, input, column);
        }
        return this;
    }

    public TestEvent computes(String column, String expression, String input, String from) {
        source(column, input, from).put("description", expression).put("masking", expression.startsWith("hash"));
        return this;
    }

    public TestEvent filters(String condition, String input, String from) {
        transformation(last.withArray("/facets/columnLineage/dataset"), input, from)
                .put("type", "INDIRECT")
                .put("description", condition);
        return this;
    }

    public byte[] bytes() {
        return json.toString().getBytes(StandardCharsets.UTF_8);
    }

    private ObjectNode source(String column, String input, String from) {
        return transformation(
                last.withObject("/facets/columnLineage/fields")
                        .withObjectProperty(column)
                        .withArray("inputFields"),
                input,
                from);
    }

    private static ObjectNode transformation(ArrayNode sources, String input, String from) {
        ObjectNode source = described(input).put("field", from);
        sources.add(source);
        return source.putArray("transformations").addObject().put("type", "DIRECT");
    }

    private TestEvent add(String side, String... datasets) {
        for (String dataset : datasets) {
            last = described(dataset);
            json.withArray(side).add(last);
        }
        return this;
    }

    private static ObjectNode described(String dataset) {
        String[] parts = dataset.split("\\(", 2);
        String[] names = parts[0].split(" ", 2);
        ObjectNode json = JSON.createObjectNode()
                .put("namespace", names.length == 1 ? DB : names[0])
                .put("name", names[names.length - 1]);
        if (parts.length > 1) {
            for (String column : parts[1].substring(0, parts[1].length() - 1).split(", ", -1)) {
                String[] words = column.split(" ", -1);
                json.withArray("/facets/schema/fields")
                        .addObject()
                        .put("name", words[0])
                        .put("type", words.length > 1 ? words[1] : "text")
                        .put("key", words.length > 2);
            }
        }
        return json;
    }
}
