package io.headwater.rules.service;

import io.headwater.metadata.ServiceReport;
import io.headwater.rules.steps.Judgement;
import io.headwater.schematypes.Audit.Outcome;
import io.headwater.schematypes.Audit.Verdict;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;

/** Counts what a rule service decides, in its report. For one thread. */
final class Tally {
    private final ServiceReport report;
    private final Map<String, Counters> byRule = new HashMap<>();
    private final BiConsumer<String, Outcome> counting = this::count;
    private final LongAdder judged;
    private final LongAdder points;
    private final LongAdder filtered;
    private final LongAdder quarantined;

    private record Counters(LongAdder passed, LongAdder warned, LongAdder failed) {}

    Tally(ServiceReport report) {
        this.report = report;
        judged = report.counter("quality.rows");
        points = report.counter("quality.points");
        filtered = report.counter("filtered");
        quarantined = report.counter("quarantined");
    }

    void judged(Judgement row, int quality) {
        row.forEachOutcome(counting);
        report.addRows(1);
        if (row.rejection() == null && row.filter() != null) {
            filtered.increment();
            return;
        }
        judged.increment();
        points.add(quality);
        if (row.rejection() != null) {
            quarantined.increment();
        }
    }

    void undecodable(Verdict verdict) {
        count(verdict.rule(), verdict.outcome());
        report.addRows(1);
        judged.increment();
        quarantined.increment();
    }

    void deleted() {
        report.addRows(1);
    }

    private void count(String rule, Outcome outcome) {
        Counters counters = byRule.get(rule);
        if (counters == null) {
            String name = "check." + rule;
            counters = new Counters(
                    report.counter(name + ".passed"),
                    report.counter(name + ".warned"),
                    report.counter(name + ".failed"));
            byRule.put(rule, counters);
        }
        (outcome == Outcome.PASS ? counters.passed : outcome == Outcome.WARN ? counters.warned : counters.failed)
                .increment();
    }
}
