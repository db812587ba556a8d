package io.headwater.lineage.observe;

import io.headwater.lineage.event.About;
import io.headwater.lineage.event.DatasetName;
import io.headwater.lineage.event.Mention;
import io.headwater.lineage.event.Statement;
import io.headwater.lineage.event.Statement.Says;
import io.headwater.lineage.graph.DatasetFacts;
import io.headwater.lineage.graph.Estate;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.View;
import io.headwater.metadata.Lag;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Finds the consumer groups that no service has registered, and what they read, by their committed offsets. */
final class GroupObserver {
    private static final Set<String> CONSUMING = Set.of("", "consumer", "streams");

    /** A service that was removed keeps its offsets, for a later run, and must not come back as a stranger. */
    private static final String OWN_GROUPS = "headwater.";

    private final Admin admin;
    private final Estate estate;

    GroupObserver(Admin admin, Estate estate) {
        this.admin = admin;
        this.estate = estate;
    }

    List<GroupListing> unregistered() throws ExecutionException, InterruptedException {
        Collection<GroupListing> all = admin.listGroups().all().get();
        return estate.read(view -> all.stream()
                .filter(group ->
                        CONSUMING.contains(group.protocol()) && !group.groupId().isEmpty())
                .filter(group -> !TopicObserver.isPlumbing(group.groupId()) && !view.isRegisteredGroup(group.groupId()))
                .filter(group -> !group.groupId().startsWith(OWN_GROUPS))
                .toList());
    }

    List<Statement> retirements(List<GroupListing> present) {
        Set<String> names = present.stream().map(GroupListing::groupId).collect(Collectors.toSet());
        return estate.read(view -> view.services(Service.GROUPS)
                .filter(service -> !names.contains(service.name()))
                .map(service -> Statement.of(Says.RETIRE, job(service.name()), List.of()))
                .toList());
    }

    /** Also notes each group's lag, which is a live figure and is not stored. */
    List<Statement> changes(DatasetName cluster, List<GroupListing> groups) throws InterruptedException {
        Map<String, Map<TopicPartition, Long>> offsets = committed(groups);
        Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
        offsets.values().forEach(one -> one.keySet().forEach(partition -> asked.put(partition, OffsetSpec.latest())));
        ListOffsetsResult ends = admin.listOffsets(asked, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
        List<Statement> changes = new ArrayList<>();
        for (GroupListing group : groups) {
            Map<TopicPartition, Long> committed = offsets.getOrDefault(group.groupId(), Map.of());
            List<String> topics = committed.keySet().stream()
                    .map(TopicPartition::topic)
                    .filter(topic -> !TopicObserver.isPlumbing(topic) && !DatasetFacts.looksInternal(topic))
                    .distinct()
                    .sorted()
                    .toList();
            if (topics.isEmpty()) {
                continue;
            }
            if (!estate.read(
                    view -> reads(view, group.groupId(), topics, Objects.requireNonNull(cluster.clusterId())))) {
                List<Mention> mentions = topics.stream()
                        .map(topic -> Mention.of(cluster.withName(topic), Mention.Role.READ))
                        .toList();
                changes.add(Statement.of(Says.GROUP, job(group.groupId()), mentions));
            }
            estate.addGroupFigures(
                    group.groupId(),
                    group.groupState().orElse(GroupState.UNKNOWN) != GroupState.EMPTY,
                    lags(committed, ends));
        }
        return changes;
    }

    private Map<String, Map<TopicPartition, Long>> committed(List<GroupListing> groups) throws InterruptedException {
        Map<String, ListConsumerGroupOffsetsSpec> asked = new TreeMap<>();
        groups.forEach(group -> asked.put(group.groupId(), new ListConsumerGroupOffsetsSpec()));
        var answers = admin.listConsumerGroupOffsets(asked);
        Map<String, Map<TopicPartition, Long>> offsets = new HashMap<>();
        for (String group : asked.keySet()) {
            Map<TopicPartition, Long> committed = new HashMap<>();
            try {
                answers.partitionsToOffsetAndMetadata(group).get().forEach((partition, offset) -> {
                    if (offset != null) {
                        committed.put(partition, offset.offset());
                    }
                });
            } catch (ExecutionException e) {
                // This server may not describe the group, or it has just gone. The next round asks again.
                continue;
            }
            offsets.put(group, committed);
        }
        return offsets;
    }

    /** By topic; empty unless every partition tells. */
    private static Map<String, Lag> lags(Map<TopicPartition, Long> committed, ListOffsetsResult ends)
            throws InterruptedException {
        Map<String, Lag> lags = new HashMap<>();
        for (var offset : committed.entrySet()) {
            try {
                long end = ends.partitionResult(offset.getKey()).get().offset();
                lags.merge(offset.getKey().topic(), new Lag(Math.max(0, end - offset.getValue()), null), Lag::plus);
            } catch (ExecutionException e) {
                return Map.of();
            }
        }
        return lags;
    }

    private static boolean reads(View view, String group, List<String> topics, String clusterId) {
        Service service = view.service(Service.GROUPS, group);
        return service != null
                && view.wiring(service)
                        .inputs()
                        .equals(topics.stream()
                                .map(topic -> view.topic(clusterId, topic))
                                .collect(Collectors.toSet()));
    }

    private static Statement.Job job(String group) {
        return new Statement.Job(Service.GROUPS, group, "kafka", "consumer-group", About.UNSAID, null, null);
    }
}
