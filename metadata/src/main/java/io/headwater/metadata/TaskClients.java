package io.headwater.metadata;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * The topics that Connect tasks use. A worker does not pass its {@code metric.reporters} on to their clients, so these
 * are found among the process's own MBeans.
 */
final class TaskClients {
    private static final Pattern CLIENT_ID = Pattern.compile("connector-(?:dlq-)?(?:producer|consumer)-(.+)-\\d+");

    /** A connector's use of a topic; {@code lag} is that of one partition. */
    record Use(
            String connector,
            String topic,
            boolean reads,
            @Nullable Object lag) {}

    private TaskClients() {}

    static List<Use> uses() {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        List<Use> uses = new ArrayList<>();
        collect(server, "kafka.producer:type=" + ClientMetrics.PRODUCED, false, uses);
        collect(server, "kafka.consumer:type=" + ClientMetrics.FETCHED, true, uses);
        return uses;
    }

    private static void collect(MBeanServer server, String type, boolean reads, List<Use> uses) {
        ObjectName pattern;
        try {
            pattern = new ObjectName(type + ",client-id=*,topic=*,*");
        } catch (MalformedObjectNameException e) {
            throw new IllegalStateException(e);
        }
        for (ObjectName bean : server.queryNames(pattern, null)) {
            Matcher client = CLIENT_ID.matcher(property(bean, "client-id"));
            if (client.matches()) {
                uses.add(new Use(client.group(1), property(bean, "topic"), reads, lag(server, bean)));
            }
        }
    }

    private static @Nullable Object lag(MBeanServer server, ObjectName bean) {
        try {
            return bean.getKeyProperty("partition") == null ? null : server.getAttribute(bean, "records-lag");
        } catch (JMException e) {
            // Nothing was fetched from the partition yet, or it has just moved to another task.
            return null;
        }
    }

    private static String property(ObjectName bean, String key) {
        String value = bean.getKeyProperty(key);
        return value.startsWith("\"") ? ObjectName.unquote(value) : value;
    }
}
