package io.headwater.lineage;

import static io.headwater.lineage.TestEvent.time;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.lineage.event.Revision;
import io.headwater.lineage.fold.Intake;
import io.headwater.lineage.graph.Dataset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories of few names and times, so that they collide in every way. */
class OrderTest extends InMemory {
    private static final int SECONDS = 12;

    static IntStream seeds() {
        return IntStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void neitherOrderNorDuplicatesChangeAnyAnswer(int seed) {
        Random random = new Random(seed);
        List<Revision> revisions = history(random);
        revisions.forEach(estate::add);
        List<String> questions = new ArrayList<>(List.of(
                "/overview",
                "/changes",
                "/landscape",
                "/search?limit=100",
                "/graph?columns=true",
                "/graph?columns=true&at=" + time(SECONDS / 2)));
        for (JsonNode node : api.get("/search?limit=3&q=t").get("results")) {
            Stream.of("", "/schemas", "/lineage", "/impact?drop")
                    .forEach(route -> questions.add("/nodes/" + node.get("id").asText() + route));
        }
        List<String> answers = questions.stream().map(api::text).toList();

        empty();
        revisions.addAll(List.copyOf(revisions.subList(0, 15)));
        Collections.shuffle(revisions, random);
        for (Revision revision : revisions) {
            estate.add(revision);
            // Fills every cache, so that one that is not emptied shows.
            estate.read(view -> view.allDatasets().map(view::facts).toList().size()
                    + view.allDatasets()
                            .map((Dataset dataset) -> view.readers(dataset).size()
                                    + view.writers(dataset).size())
                            .toList()
                            .size()
                    + view.services().map(view::history).toList().size());
        }

        for (int i = 0; i < questions.size(); i++) {
            assertThat(api.text(questions.get(i))).as(questions.get(i)).isEqualTo(answers.get(i));
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theListedChangesLeadToTheGraphOfEveryTime(int seed) {
        history(new Random(seed)).forEach(estate::add);
        List<JsonNode> changes = api.get("/changes").get("edges").valueStream().toList();

        Set<String> edges = new HashSet<>();
        for (int second = 0; second < SECONDS; second++) {
            for (JsonNode change : changes) {
                if (change.get("time").asText().equals(time(second))) {
                    String edge = Api.row(change, "from/id", "to/id");
                    assertThat(change.get("change").asText().equals("added") ? edges.add(edge) : edges.remove(edge))
                            .isTrue();
                }
            }
            assertThat(Api.rows(api.get("/graph?at=" + time(second)).get("edges"), "from", "to"))
                    .containsExactlyInAnyOrderElementsOf(edges);
        }
    }

    private static List<Revision> history(Random random) {
        List<Revision> revisions = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            revisions.add(Intake.ofEvent(event(random).json).revision());
        }
        return revisions;
    }

    private static TestEvent event(Random random) {
        int second = random.nextInt(SECONDS);
        String job = pick(random, "j", "k", "m");
        String instance = pick(random, "h1", "h2", "h3");
        return switch (random.nextInt(12)) {
            case 0 -> TestEvent.says(pick(random, "end", "end", "retire"), job, instance, second);
            case 1 -> TestEvent.list(job, instance, second, pick(random, "f", "g"));
            case 2 ->
                TestEvent.dataset(dataset(random), second)
                        .facet("lifecycleStateChange", Map.of("lifecycleStateChange", pick(random, "DROP", "ALTER")));
            case 3 ->
                TestEvent.dataset(dataset(random), second)
                        .owner(instance)
                        .facet(
                                "symlinks",
                                Map.of(
                                        "identifiers",
                                        List.of(Map.of("namespace", "kafka://a", "name", "t" + random.nextInt(8)))));
            case 4, 5, 6, 7 -> datasets(TestEvent.flow(job, instance, pick(random, "f", "g"), second), random);
            default ->
                datasets(
                        TestEvent.run(job, second)
                                .of(pick(random, "r1", "r2", "r3"))
                                .type(pick(random, "START", "RUNNING", "COMPLETE", "FAIL")),
                        random);
        };
    }

    private static TestEvent datasets(TestEvent event, Random random) {
        String input = dataset(random);
        event.reads(input);
        if (random.nextInt(4) == 0) {
            event.facet(
                    "headwater_source",
                    Map.of(pick(random, "clusterId", "machine"), pick(random, "one", "one", "two")));
        }
        event.writes(dataset(random));
        return random.nextBoolean() ? event.copies(input, "x") : event.tag("pii", "x");
    }

    private static String dataset(Random random) {
        return pick(random, "kafka://a:9092", "kafka://A", "kafka://b", "postgres://localhost") + " t"
                + random.nextInt(4) + pick(random, "", "(x)", "(x int, y)");
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
