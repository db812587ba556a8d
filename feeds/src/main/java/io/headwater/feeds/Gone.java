package io.headwater.feeds;

import io.headwater.schematypes.HeadwaterException;
import org.apache.kafka.common.TopicPartition;

/** Records that a client needs are no longer in Kafka. */
final class Gone extends HeadwaterException {
    private static final long serialVersionUID = 1L;

    Gone(String cause) {
        super(cause + " Begin again at earliest or now, and take a new snapshot to get every row.");
    }

    static Gone expired(TopicPartition partition, long offset) {
        return new Gone("The records of " + partition.topic() + " after this position are gone: partition "
                + partition.partition() + " does not hold offset " + offset + ".");
    }

    static Gone replaced(String topic) {
        return new Gone("The records of " + topic + " are gone: the topic was deleted, or deleted and created again.");
    }
}
