package io.headwater.producers;

import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.runtime.TwoWay;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class CommitOrderTest {
    @Test
    void whatIsReadJustAfterALoadersNoteIsSentAndHasNotSeenItsTransaction() {
        CommitOrder order = new CommitOrder("east", "east's id", null, (moment, headers) -> {});
        Moment logged = new Moment(8, "761", Instant.EPOCH);

        order.heard(new TwoWay("east").applied("west's id", 42));

        assertThat(order.isEcho(Moment.at(7))).isFalse();
        assertThat(TwoWay.Clock.of(order.headers()).firstUnseenIn("west's id")).isZero();
        assertThat(order.isEcho(logged)).isTrue();

        order.endTransaction();

        assertThat(TwoWay.Clock.of(order.headers()).firstUnseenIn("west's id")).isEqualTo(42);
        assertThat(order.isEcho(logged)).isFalse();
    }
}
