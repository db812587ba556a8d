package io.headwater.app.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.headwater.rules.RowStep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Holds the JSON Schema for editors against the parser, whose refusals list the keys and choices that it knows. */
public class JsonSchemaTest {
    private static final Path ROOT = Path.of(System.getProperty("headwater.root"));
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String UNKNOWN = "qqqqqqqq";
    private static final Pattern KEYS = Pattern.compile(UNKNOWN + ": unknown key\\..* The keys here are (.*)\\.");
    private static final Pattern CHOICES = Pattern.compile(": expected ([\\w-]+(?: or [\\w-]+)+)\\.");

    /** Between them, these have each kind of mapping and each choice. */
    private static final List<String> SAMPLES = List.of("""
            kafka: {bootstrap.servers: ["localhost:1"], linger.ms: 5}
            schema-registry: {url: "http://localhost:1"}
            server: {}
            """, """
            embedded-kafka: {port: 0}
            server: {port: "${PORT:-1}", tls: {certificate: c.pem}, tokens: [{token: 12345678, rights: [data]}]}
            metrics: {port: 1}
            connections:
              db: {url: "jdbc:postgresql://localhost:1/db"}
            producers:
              p:
                connection: db
                tables: [s.a, {name: s.b, key: id, unchanged-updates: skip}]
                poll: {interval: 1s}
                snapshot: initial
                ordering: table
            rules:
              r:
                from: a
                to: b
                steps:
                  - set: {x: 1, y: null}
                  - {check: c, any: [x > 1, {that: x < 0}], else: warn}
                  - filter: true
                  - rename: {x: z}
                  - drop: y
                  - mask: {e: {partial: {last: 4}}, f: null}
                  - {lookup: l, on: {id: z}, columns: {n: m}, else: pass}
                  - java: io.headwater.app.pipeline.JsonSchemaTest$Idle
                  - route: {c: z > 1}
            loaders:
              l: {connection: db, topics: b, mode: mirror, on-error: stop, on-drop-column: keep, on-truncate: ignore,
                  existing-table: adopt, names: keep, sources: one, metadata-columns: no, key: {b: [id]}}
            feeds:
              f: {topics: b, operations: [insert], where: {id: [1, 2]}}
            alerts:
              - {when: down, for: 1m, webhook: {url: "http://localhost:1"}, email: {to: a@example.com, host: localhost, tls: none}}
            """);

    /** For the step {@code java}. */
    public static final class Idle implements RowStep {
        @Override
        public void apply(Row row) {}
    }

    @TempDir
    Path folder;

    private final JsonNode described = JSON.readTree(
            ROOT.resolve("app/src/dist/share/pipeline.schema.json").toFile());
    private final Schema schema =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(described);

    JsonSchemaTest() throws IOException {}

    @Test
    void itHasTheKeysAndChoicesOfTheParserAndNoOthers() throws IOException {
        Set<Set<String>> parsed = new HashSet<>();
        for (String text : SAMPLES) {
            JsonNode sample = tree(text);
            assertThat(mistakes(sample)).isEmpty();
            assertThat(schema.validate(sample)).isEmpty();
            for (JsonPointer place : places(sample, JsonPointer.empty())) {
                JsonNode wrong = withUnknown(sample, place);
                boolean mapping = sample.at(place).isObject();
                Matcher known = (mapping ? KEYS : CHOICES).matcher(mistakes(wrong));
                if (known.find()) {
                    parsed.add(Set.of(known.group(1).split(mapping ? ", " : " or ", -1)));
                    assertThat(schema.validate(wrong)).as("at " + place).isNotEmpty();
                }
            }
        }
        parsed.remove(Set.of("true", "false"));

        Set<Set<String>> listed = new HashSet<>();
        described.findValues("enum").forEach(choices -> listed.add(texts(choices.valueStream())));
        places(described, JsonPointer.empty()).stream()
                .map(described::at)
                .filter(node -> node.path("additionalProperties").isBoolean())
                .forEach(node -> listed.add(node.get("properties")
                        .propertyStream()
                        .map(Map.Entry::getKey)
                        .collect(Collectors.toSet())));
        assertThat(listed).containsExactlyInAnyOrderElementsOf(parsed);
    }

    @Test
    void itTakesTheExamplesAndThePipelinesInTheDocs() throws IOException {
        List<String> pipelines = new ArrayList<>();
        for (String example : List.of("compose/pipeline.yaml", "demo/demo.yaml", "library/pipeline.yaml")) {
            pipelines.add(Files.readString(ROOT.resolve("examples").resolve(example)));
        }
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            for (Path page : Stream.concat(docs.filter(Files::isRegularFile), Stream.of(ROOT.resolve("README.md")))
                    .toList()) {
                Pattern.compile("(?s)```yaml\n(.*?)```")
                        .matcher(Files.readString(page))
                        .results()
                        .map(block -> block.group(1))
                        .filter(block -> described.get("properties").has(block.split(":", 2)[0]))
                        .forEach(pipelines::add);
            }
        }

        assertThat(pipelines)
                .hasSizeGreaterThan(10)
                .allSatisfy(text -> assertThat(schema.validate(tree(text))).isEmpty());
    }

    private String mistakes(JsonNode pipeline) throws IOException {
        try {
            PipelineFile.read(Files.writeString(folder.resolve("p.yaml"), pipeline.toString()), name -> null);
            return "";
        } catch (BadFileException e) {
            return e.getMessage();
        }
    }

    /** A copy with an unknown key in the mapping at this place, or with an unknown word in place of another value. */
    private static JsonNode withUnknown(JsonNode sample, JsonPointer place) {
        JsonNode copy = sample.deepCopy();
        if (copy.at(place) instanceof ObjectNode mapping) {
            mapping.put(UNKNOWN, 1);
        } else if (copy.at(place.head()) instanceof ArrayNode list) {
            list.set(place.last().getMatchingIndex(), UNKNOWN);
        } else {
            ((ObjectNode) copy.at(place.head())).put(place.last().getMatchingProperty(), UNKNOWN);
        }
        return copy;
    }

    private static List<JsonPointer> places(JsonNode node, JsonPointer at) {
        List<JsonPointer> places = new ArrayList<>(List.of(at));
        node.properties().forEach(entry -> places.addAll(places(entry.getValue(), at.appendProperty(entry.getKey()))));
        for (int i = 0; node.isArray() && i < node.size(); i++) {
            places.addAll(places(node.get(i), at.appendIndex(i)));
        }
        return places;
    }

    private static Set<String> texts(Stream<JsonNode> nodes) {
        return nodes.map(JsonNode::asText).collect(Collectors.toSet());
    }

    private static JsonNode tree(String yaml) {
        return JSON.valueToTree(
                new Load(LoadSettings.builder().setSchema(new CoreSchema()).build()).loadFromString(yaml));
    }
}
