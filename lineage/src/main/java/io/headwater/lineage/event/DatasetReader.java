package io.headwater.lineage.event;

import io.headwater.lineage.event.Mention.Role;
import io.headwater.metadata.Certainty;
import io.headwater.metadata.MetadataTopics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the datasets of one event, and what it says feeds each. */
final class DatasetReader {
    private final boolean complete;
    private final List<Mention> mentions = new ArrayList<>();
    private final Map<DatasetName, Sources> outputs = new LinkedHashMap<>();
    private final Set<DatasetName> read = new HashSet<>();
    private final Set<DatasetName> written = new HashSet<>();
    /** Facets refer to a dataset without its machine and cluster. */
    private final Map<DatasetName, DatasetName> fullNames = new HashMap<>();

    private long pathCharacters;

    private static final class Sources {
        final Map<DatasetName, Set<Link>> links = new LinkedHashMap<>();
        final List<String> constants = new ArrayList<>();
        boolean exhaustive;
    }

    /** {@code complete} tells that the emitter leaves out owners and tags only when there are none. */
    DatasetReader(boolean complete) {
        this.complete = complete;
    }

    List<Mention> mentions() {
        return mentions;
    }

    List<Derivation> derivations() {
        List<Derivation> derivations = new ArrayList<>();
        outputs.forEach((output, declared) -> {
            List<Derivation.Source> sources = new ArrayList<>();
            declared.links.forEach((input, links) -> sources.add(new Derivation.Source(input, List.copyOf(links))));
            if (!sources.isEmpty() || declared.exhaustive) {
                derivations.add(new Derivation(output, sources, declared.exhaustive, declared.constants));
            }
        });
        return derivations;
    }

    void readAll(Field event) {
        event.get("inputs").items().forEach(input -> mention(input, Role.READ));
        for (Field output : event.get("outputs").items()) {
            derive(mention(output, Role.WRITTEN).dataset(), output);
        }
        for (Field owner : List.of(event.get("job"), event.get("run"))) {
            for (Field entry : owner.facet("lineage").get("entries").items()) {
                if (isJob(entry)) {
                    datasets(entry.get("inputs")).forEach(this::input);
                } else {
                    DatasetName output = name(entry);
                    explicit(sourcesOf(fullNames.getOrDefault(output, output)), entry);
                }
            }
        }
    }

    Mention mention(Field dataset, Role role) {
        DatasetName bare = name(dataset);
        Field source = dataset.facet("headwater_source");
        DatasetName name = new DatasetName(
                bare.namespace(),
                bare.name(),
                source.get("machine").said(),
                source.get("clusterId").said());
        fullNames.putIfAbsent(bare, name);
        Map<String, Column> columns = new LinkedHashMap<>();
        addColumns("", dataset.facet("schema"), columns);
        Mention mention = new Mention(
                name,
                role,
                source.get("kind").said(),
                List.copyOf(columns.values()),
                about(dataset, complete),
                dataset.facet("symlinks").get("identifiers").items().stream()
                        .map(DatasetReader::name)
                        .toList(),
                "DROP"
                        .equals(dataset.facet("lifecycleStateChange")
                                .get("lifecycleStateChange")
                                .text()),
                0);
        mentions.add(mention);
        if (role != Role.DESCRIBED) {
            (role == Role.READ ? read : written).add(name);
        }
        return mention;
    }

    /** Reads the two facets by which a dataset names its sources. */
    void derive(DatasetName output, Field dataset) {
        Field columnLineage = dataset.facet("columnLineage");
        if (!columnLineage.json().path("fields").isEmpty()
                || columnLineage.json().hasNonNull("dataset")) {
            Sources sources = sourcesOf(output);
            columnLineage.get("fields").members().forEach(field -> column(sources, field, "inputFields"));
            columnLineage.get("dataset").items().forEach(input -> link(sources, input, Link.ANY, null));
        }
        if (dataset.facet("lineage").present()) {
            explicit(sourcesOf(output), dataset.facet("lineage"));
        }
    }

    static DatasetName name(Field dataset) {
        return Namespaces.dataset(
                dataset.get("namespace").name(), dataset.get("name").name(), null, null);
    }

    static About about(Field subject, boolean complete) {
        Field ownership = subject.facet("ownership");
        Field tags = subject.facet("tags");
        return new About(
                subject.facet("documentation").get("description").said(),
                ownership.present() || complete
                        ? ownership.get("owners").items().stream()
                                .map(owner -> owner.get("name").said())
                                .filter(Objects::nonNull)
                                .toList()
                        : null,
                tags.present() || complete
                        ? tags.get("tags").items().stream()
                                .map(DatasetReader::tag)
                                .toList()
                        : null);
    }

    private static About.Tag tag(Field tag) {
        String key = tag.get("key").name();
        String value = tag.get("value").json().asText("");
        boolean bare = value.isEmpty() || value.equalsIgnoreCase("true") || value.equals(key);
        return new About.Tag(
                bare ? key : Redaction.ofText(key + "=" + value),
                tag.get("field").said());
    }

    private void addColumns(String prefix, Field parent, Map<String, Column> columns) {
        for (Field field : parent.get("fields").items()) {
            String name = prefix.isEmpty()
                    ? field.get("name").name()
                    : prefix + field.get("name").name();
            pathCharacters += name.length();
            if (pathCharacters > MetadataTopics.MAX_EVENT_BYTES) {
                throw EventReader.tooLarge();
            }
            columns.putIfAbsent(
                    name,
                    new Column(
                            name,
                            Objects.requireNonNullElse(field.get("type").text(), ""),
                            field.get("nullable").flag(true),
                            field.get("key").flag(false),
                            field.get("logicalType").said(),
                            field.get("description").said(),
                            field.get("columnId").said()));
            if (field.json().has("fields")) {
                addColumns(name + ".", field, columns);
            }
        }
    }

    private Sources sourcesOf(DatasetName output) {
        if (written.add(output)) {
            mentions.add(Mention.of(output, Role.WRITTEN));
        }
        return outputs.computeIfAbsent(output, unused -> new Sources());
    }

    private void explicit(Sources sources, Field entry) {
        sources.exhaustive |= entry.get("inputs").present();
        datasets(entry.get("inputs")).forEach(input -> link(sources, input, Link.ANY, null));
        entry.get("fields").members().forEach(field -> column(sources, field, "inputs"));
    }

    private void column(Sources sources, Field field, String inputsKey) {
        List<Field> inputs = datasets(field.get(inputsKey));
        if (inputs.isEmpty()) {
            sources.constants.add(field.key());
        }
        inputs.forEach(input -> link(sources, input, field.key(), field));
    }

    /** {@code target} may carry the transformation in the form that came before {@code transformations}. */
    private void link(Sources sources, Field input, String toColumn, @Nullable Field target) {
        Set<Link> links = sources.links.computeIfAbsent(input(input), unused -> new LinkedHashSet<>());
        String fromColumn = input.get("field").said();
        if (fromColumn == null) {
            return;
        }
        List<Field> transformations = input.get("transformations").items();
        for (Field how : transformations) {
            links.add(new Link(
                    fromColumn,
                    toColumn,
                    how.get("certainty").choice(Certainty.DECLARED),
                    how.get("description").said(),
                    how.get("masking").flag(false),
                    target == null || "INDIRECT".equals(how.get("type").text())));
        }
        if (transformations.isEmpty()) {
            links.add(new Link(
                    fromColumn,
                    toColumn,
                    Certainty.DECLARED,
                    target == null
                                    || "IDENTITY"
                                            .equals(target.get("transformationType")
                                                    .text())
                            ? null
                            : target.get("transformationDescription").said(),
                    target != null
                            && "MASKED".equals(target.get("transformationType").text()),
                    target == null));
        }
    }

    /** A source that the event does not list among its inputs is one all the same. */
    private DatasetName input(Field reference) {
        DatasetName bare = name(reference);
        DatasetName input = fullNames.getOrDefault(bare, bare);
        if (read.add(input)) {
            mentions.add(Mention.of(input, Role.READ));
        }
        return input;
    }

    private static List<Field> datasets(Field references) {
        List<Field> items = references.items();
        items.removeIf(DatasetReader::isJob);
        return items;
    }

    private static boolean isJob(Field reference) {
        return "JOB".equals(reference.get("type").text());
    }
}
