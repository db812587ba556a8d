package io.headwater.operations.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JudgeTest {
    private static final Alert ALERT = new Alert(
            "slow",
            "lag > 1s",
            new Condition.LagOver(1000),
            Duration.ofSeconds(3),
            List.of("*"),
            List.of(new Webhook("http://localhost/hook", Map.of())));

    private final Map<String, Standing> standings = new HashMap<>();
    private Judge judge = new Judge(ALERT);
    private long second;

    @Test
    void itFiresOnceTheConditionHasLastedAndRecoversOnce() {
        assertThat(after("xx.xx.")).isEmpty();
        assertThat(after("xxxxxxxx")).containsExactly("firing at 9");
        assertThat(after("..........")).containsExactly("resolved at 20");
    }

    @Test
    void aMomentOfHealthBetweenFaultsIsNoRecovery() {
        assertThat(after("xxxx.....x.....x")).containsExactly("firing at 3");
    }

    @Test
    void figuresThatTellNothingChangeNothing() {
        assertThat(after("????x???????????")).containsExactly("firing at 7");
    }

    @Test
    void aSuccessorNeitherRepeatsNorForgets() {
        after("xxxx");
        judge = new Judge(ALERT);

        assertThat(after("????????xxxxxx")).isEmpty();
        assertThat(after(".......")).containsExactly("resolved at 24");
    }

    @Test
    void aServiceThatIsRemovedRecovers() {
        assertThat(after("xxxx--")).containsExactly("firing at 3", "resolved at 4");
    }

    @Test
    void whatIsOwedIsBoundedAndKeepsTheNewest() {
        after("xxxx.......".repeat(Standing.MOST_OWED));

        Standing standing = standings.values().iterator().next();
        assertThat(standing.owed()).hasSize(Standing.MOST_OWED);
        assertThat(standing.owed().get(Standing.MOST_OWED - 1).notice()).isEqualTo(standing.last());
    }

    @Test
    void aChangeOfSchemaIsToldOnce() {
        Findings.SchemaChange change = new Findings.SchemaChange("postgres://db:5432", "sales", 5, "changed");

        Standing told = judge.judge(change, null);

        assertThat(told.owed()).hasSize(1);
        assertThat(judge.judge(change, told)).isNull();
    }

    /** A character for each second: x holds, a dot does not, ? is not known, and a hyphen has no service. */
    private List<String> after(String seconds) {
        List<String> notices = new ArrayList<>();
        for (int state : seconds.chars().toArray()) {
            Condition.Reading reading = state == '?' ? null : new Condition.Reading(state == 'x', "is behind.");
            List<Findings.OfService> findings =
                    state == '-' ? List.of() : List.of(new Findings.OfService("shop", "loader", reading));
            for (Standing standing : judge.judge(findings, standings, second * 1000)) {
                standings.put(standing.subject(), standing);
                notices.add(standing.last().status() + " at " + second);
            }
            second++;
        }
        return notices;
    }
}
