package io.headwater.rules.service;

import io.headwater.schematypes.HeadwaterException;
import io.headwater.wire.SharedTopics;
import org.apache.kafka.common.header.Headers;

/** Steps are written for the columns of one table, so rules read no topic that holds several. */
final class OneTable {
    private OneTable() {}

    static void require(String topic, Headers headers) {
        if (SharedTopics.isShared(headers)) {
            throw new HeadwaterException(refusal(topic));
        }
    }

    static String refusal(String topic) {
        return "Cannot apply rules to " + topic + ": it holds several tables in commit order, and rules take one."
                + " Capture that table with a producer that has ordering: table.";
    }
}
