package io.headwater.metadata;

import io.headwater.metadata.topology.TopologyText;
import io.headwater.metadata.topology.TopologyText.Processor;
import io.headwater.metadata.topology.TopologyText.Sink;
import io.headwater.metadata.topology.TopologyText.Source;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The content of the facet {@code headwater_topology}. */
record TopologyFacet(
        String description,
        List<Store> stores,
        List<String> internalTopics,
        List<String> patterns,
        List<String> dynamicSinks) {

    record Store(String name, boolean global) {}

    static TopologyFacet of(TopologyText text, Collection<String> internalTopics, String applicationId) {
        List<Store> stores = text.all(Processor.class).stream()
                .flatMap(node -> node.stores().stream().map(store -> new Store(store, node.global())))
                .distinct()
                .sorted(Comparator.comparing(Store::name))
                .toList();
        Stream<String> changelogs =
                stores.stream().filter(store -> !store.global()).map(store -> store.name() + "-changelog");
        return new TopologyFacet(
                text.description(),
                stores,
                Stream.concat(internalTopics.stream(), changelogs)
                        .map(topic -> applicationId + "-" + topic)
                        .toList(),
                text.all(Source.class).stream()
                        .map(Source::pattern)
                        .filter(Objects::nonNull)
                        .toList(),
                text.all(Sink.class).stream()
                        .filter(sink -> sink.topic() == null)
                        .map(Sink::name)
                        .toList());
    }
}
