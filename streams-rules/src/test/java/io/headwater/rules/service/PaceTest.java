package io.headwater.rules.service;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.junit.jupiter.api.Test;

class PaceTest {
    private static final long NOW = 1_000_000;

    private final MockProcessorContext<Void, Void> context = new MockProcessorContext<>();
    private final Pace pace = new Pace(context);

    @Test
    void aFreshRecordIsCommittedAtTheNextTick() {
        context.setCurrentSystemTimeMs(NOW);
        pace.processed(NOW - 10);

        assertThat(tickCommits()).isTrue();
    }

    @Test
    void aSlowBacklogIsNotInterruptedByCommitsUntilItEnds() {
        context.setCurrentSystemTimeMs(NOW);
        for (int i = 0; i < 3; i++) {
            pace.processed(NOW - 60_000);
            assertThat(tickCommits()).isFalse();
        }

        assertThat(tickCommits()).isTrue();
    }

    private boolean tickCommits() {
        context.scheduledPunctuators().get(0).getPunctuator().punctuate(NOW);
        return context.committed();
    }
}
