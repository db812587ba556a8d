package io.headwater.testing.faults;

import io.headwater.testing.faults.Fault.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Which processes a fault run has, and its faults. The seed fixes those; how they meet the work is left to chance. */
public final class Plan {
    private static final int FAULTS_A_ROUND = 12;

    private final long seed;
    private final Random random;
    private final Map<String, List<String>> roles;
    private final String kafkaSettings;
    private final List<List<Fault>> rounds = new ArrayList<>();

    private Plan(long seed, Map<String, List<String>> roles, String kafkaSettings) {
        this.seed = seed;
        this.random = new Random(seed);
        this.roles = new TreeMap<>(roles);
        this.kafkaSettings = kafkaSettings;
    }

    /** So many random faults, with Headwater's default settings and a pair of processes for each kind of service. */
    public static Plan random(long seed, int faults) {
        Plan plan = new Plan(
                seed,
                Map.of(
                        "producers",
                        Site.PRODUCERS,
                        "rules",
                        Site.RULES,
                        "loaders",
                        Site.LOADERS,
                        "server",
                        Site.SERVER),
                "");
        List<Kind> urn = Arrays.stream(Kind.values())
                .flatMap(kind -> Collections.nCopies(kind.share, kind).stream())
                .toList();
        for (int left = faults; left > 0; left -= FAULTS_A_ROUND) {
            plan.addRound(Stream.generate(() -> plan.anyOf(urn)).limit(Math.min(left, FAULTS_A_ROUND)), 4000);
        }
        return plan;
    }

    /** Each kind of fault once, with one pair of processes that run everything and soon give each other up. */
    public static Plan brief(long seed) {
        List<String> everything = Stream.of(Site.PRODUCERS, Site.RULES, Site.LOADERS, Site.SERVER)
                .flatMap(List::stream)
                .toList();
        Plan plan = new Plan(
                seed, Map.of("headwater", everything), "session.timeout.ms: 4000, transaction.timeout.ms: 8000,");
        plan.addRound(Stream.of(Kind.TAKEOVER), 1000);
        plan.addRound(Arrays.stream(Kind.values()).filter(kind -> kind != Kind.TAKEOVER), 1000);
        return plan;
    }

    long seed() {
        return seed;
    }

    /** The services that each pair of processes runs. */
    Map<String, List<String>> roles() {
        return roles;
    }

    /** Entries of the file's section {@code kafka}, each ending in a comma. */
    String kafkaSettings() {
        return kafkaSettings;
    }

    /** The faults of a round overlap. Changes must flow again before the next, so that it finds work to disturb. */
    List<List<Fault>> rounds() {
        return rounds;
    }

    private void addRound(Stream<Kind> kinds, int longestMillis) {
        rounds.add(kinds.map(kind -> new Fault(
                        kind,
                        anyOf(roles.keySet().stream()
                                .filter(role -> kind != Kind.TAKEOVER || !role.equals("server"))
                                .toList()),
                        random.nextInt(2 * Brokers.COUNT),
                        random.nextInt(longestMillis / 3),
                        random.nextInt(longestMillis)))
                .toList());
    }

    private <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
