package io.headwater.operations.alerts;

import io.headwater.operations.alerts.Condition.Reading;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decides when one alert fires and when it has recovered. Knows no I/O and no clock. */
final class Judge {
    /** Longer than between two heartbeats, so that a service that works for a moment between faults has not recovered. */
    static final Duration RECOVERY = Duration.ofSeconds(6);

    private final Alert alert;
    private Map<String, Streak> streaks = Map.of();

    /** The newest reading that told anything, and since when readings have agreed with it. */
    private record Streak(Reading reading, long since) {}

    Judge(Alert alert) {
        this.alert = alert;
    }

    /** The standings that change by these findings, which cover all the watched services that exist. */
    List<Standing> judge(List<Findings.OfService> findings, Map<String, Standing> standings, long now) {
        List<Standing> changed = new ArrayList<>();
        Map<String, Standing> unseen = new HashMap<>(standings);
        Map<String, Streak> current = new HashMap<>();
        for (Findings.OfService finding : findings) {
            String subject = Standing.subject(finding.pipeline(), finding.name());
            Standing standing = unseen.remove(subject);
            Streak streak = continued(streaks.get(subject), finding.reading(), now);
            if (streak != null) {
                current.put(subject, streak);
                boolean holds = streak.reading.holds();
                if (holds != (standing != null && standing.last().firing())
                        && now - streak.since >= (holds ? alert.lasting() : RECOVERY).toMillis()) {
                    String message = finding.name() + " " + streak.reading.message();
                    changed.add(next(standing, holds, finding.pipeline(), finding.name(), message, now));
                }
            }
        }
        streaks = current;
        for (Standing standing : unseen.values()) {
            Notice last = standing.last();
            if (last.firing()) {
                String message = last.name() + " has been removed, or is no longer watched.";
                changed.add(next(standing, false, last.namespace(), last.name(), message, now));
            }
        }
        return changed;
    }

    /** A change of schema is told once, and knows no recovery. Null if this one has been told. */
    @Nullable
    Standing judge(Findings.SchemaChange change, @Nullable Standing standing) {
        return standing != null && standing.last().time() >= change.time()
                ? null
                : next(standing, true, change.namespace(), change.name(), change.message(), change.time());
    }

    private static @Nullable Streak continued(@Nullable Streak streak, @Nullable Reading reading, long now) {
        if (reading == null) {
            return streak;
        }
        return new Streak(reading, streak != null && streak.reading.holds() == reading.holds() ? streak.since : now);
    }

    private Standing next(
            @Nullable Standing before, boolean firing, String namespace, String name, String message, long time) {
        Notice notice = new Notice(UUID.randomUUID().toString(), firing, namespace, name, message, time);
        return Standing.of(alert, before == null ? List.of() : before.owed(), notice);
    }
}
