package io.headwater.metadata;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What Kafka has still to be told about one instance. Used by the publisher's thread alone. */
final class Outbox {
    private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
    private static final int EVENTS_AT_ONCE = 200;

    private final ServiceReport report;
    private final long heartbeatMillis;
    private final List<byte[]> unacknowledged = new ArrayList<>();
    private Iterator<ObjectNode> unsent = Collections.emptyIterator();
    private @Nullable String instanceId;
    private @Nullable EventLog log;
    private @Nullable InstanceStatus stored;
    private @Nullable InstanceStatus last;
    private boolean retired;

    Outbox(ServiceReport report, long heartbeatMillis) {
        this.report = report;
        this.heartbeatMillis = heartbeatMillis;
    }

    /**
     * Returns once Kafka has all that the instance has said. After a failure, the next call sends the same events again.
     *
     * @return whether the instance has ended, so that nothing will follow
     */
    boolean send(Connection connection, boolean heartbeatDue) throws ExecutionException, InterruptedException {
        if (instanceId == null || log == null) {
            instanceId = UUID.randomUUID().toString();
            log = new EventLog(connection.origin());
        }
        InstanceStatus status = last != null
                ? last
                : report.status(instanceId, connection.origin().host(), heartbeatMillis, stored);
        storeEvents(connection, status);
        if (last == null) {
            last = status.heartbeatMillis() == 0 ? status : null;
            Declaration declaration = report.takeDeclaration();
            retired = declaration != null && declaration.retired();
            last = retired ? status : last;
            unsent = log.next(declaration, status);
            storeEvents(connection, status);
        }
        byte[] key = Json.bytes(List.of(status.namespace(), status.name(), instanceId));
        if (retired) {
            connection.send(MetadataTopics.STATUS, key, null).get();
        } else if (heartbeatDue || last != null || stored == null || stored.state() != status.state()) {
            connection.send(MetadataTopics.STATUS, key, Json.bytes(status)).get();
            stored = status;
        }
        return last != null;
    }

    private void storeEvents(Connection connection, InstanceStatus status)
            throws ExecutionException, InterruptedException {
        while (!unacknowledged.isEmpty() || unsent.hasNext()) {
            while (unacknowledged.size() < EVENTS_AT_ONCE && unsent.hasNext()) {
                unacknowledged.add(Json.bytes(unsent.next()));
            }
            storeUnacknowledged(connection, status);
        }
    }

    private void storeUnacknowledged(Connection connection, InstanceStatus status)
            throws ExecutionException, InterruptedException {
        byte[] key = MetadataTopics.key(status.namespace(), status.name());
        List<Future<?>> acknowledgements = new ArrayList<>();
        for (byte[] event : unacknowledged) {
            Future<?> acknowledgement = connection.send(MetadataTopics.METADATA, key, event);
            // A send that has failed at once may have waited for the broker first, and so would each further one.
            if (acknowledgement.isDone()) {
                await(acknowledgement, status);
            } else {
                acknowledgements.add(acknowledgement);
            }
        }
        for (Future<?> acknowledgement : acknowledgements) {
            await(acknowledgement, status);
        }
        unacknowledged.clear();
    }

    /** An event that is too large will never go through, and must not hold up the others. */
    private static void await(Future<?> acknowledgement, InstanceStatus status)
            throws ExecutionException, InterruptedException {
        try {
            acknowledgement.get();

        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof RecordTooLargeException tooLarge)) {
                throw e;
            }
            LOG.error(
                    "Cannot publish a part of the lineage of {}: {} Split the service, or raise max.message.bytes of {}"
                            + " if it is below {}",
                    status.name(),
                    tooLarge.getMessage(),
                    MetadataTopics.METADATA,
                    MetadataTopics.MAX_EVENT_BYTES);
        }
    }
}
