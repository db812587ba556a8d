package io.headwater.runtime;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.TopicPartition;

/**
 * Gives each topic to one member, by way of its first partition: evenly, and where that allows, to the member that had
 * it. Public only because Kafka creates it by name.
 */
public final class WholeTopicAssignor implements ConsumerPartitionAssignor {
    private String had = "";

    @Override
    public String name() {
        return "headwater-whole-topics";
    }

    @Override
    public ByteBuffer subscriptionUserData(Set<String> topics) {
        return StandardCharsets.UTF_8.encode(had);
    }

    @Override
    public void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {
        had = assignment.partitions().stream().map(TopicPartition::topic).collect(Collectors.joining(","));
    }

    @Override
    public GroupAssignment assign(org.apache.kafka.common.Cluster cluster, GroupSubscription group) {
        Map<String, Subscription> members = new TreeMap<>(group.groupSubscription());
        Map<String, List<TopicPartition>> given = new HashMap<>();
        Set<String> open = new TreeSet<>();
        members.forEach((member, subscription) -> {
            given.put(member, new ArrayList<>());
            open.addAll(subscription.topics());
        });

        int share = (open.size() + members.size() - 1) / members.size();
        given.forEach((member, topics) -> {
            Subscription subscription = group.groupSubscription().getOrDefault(member, new Subscription(List.of()));
            for (String topic : hadBefore(subscription)) {
                if (topics.size() < share && subscription.topics().contains(topic) && open.remove(topic)) {
                    topics.add(new TopicPartition(topic, 0));
                }
            }
        });
        for (String topic : open) {
            members.entrySet().stream()
                    .filter(member -> member.getValue().topics().contains(topic))
                    .map(member -> given.getOrDefault(member.getKey(), List.of()))
                    .min(Comparator.comparingInt(List::size))
                    .ifPresent(topics -> topics.add(new TopicPartition(topic, 0)));
        }

        Map<String, Assignment> assignments = new HashMap<>();
        given.forEach((member, topics) -> assignments.put(member, new Assignment(topics)));
        return new GroupAssignment(assignments);
    }

    private static List<String> hadBefore(Subscription subscription) {
        ByteBuffer data = subscription.userData();
        return data == null
                ? List.of()
                : List.of(StandardCharsets.UTF_8.decode(data).toString().split(",", -1));
    }
}
