package io.headwater.app.pipeline;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.feeds.Feed;
import io.headwater.runtime.Service;
import io.headwater.schematypes.HeadwaterException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** An entry of the section {@code feeds}, or the same settings in a request. */
public final class FeedSection {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private FeedSection() {}

    /** Reads the JSON body of a request to a server of this pipeline. It cannot see the environment. */
    public static Feed request(Pipeline pipeline, String name, String body) {
        if (pipeline.services().stream().map(Service::name).anyMatch(name::equalsIgnoreCase)) {
            throw new HeadwaterException("Cannot make the feed " + name + ": a service has this name. Choose another.");
        }
        try {
            JsonNode settings = JSON.readTree(body.getBytes(StandardCharsets.UTF_8));
            if (settings instanceof ObjectNode members) {
                // A reply shows a list that was left out as empty.
                members.removeIf(value -> value.isArray() && value.isEmpty());
            }
            // YAML reads all JSON but that with tabs.
            return read(name, Yaml.parse("", settings.toString(), variable -> null));
        } catch (IOException e) {
            throw new HeadwaterException(
                    "Cannot make the feed: the body is not JSON, or has a key twice. Send {\"topics\": [\"a\"]}.", e);
        } catch (BadFileException e) {
            throw new HeadwaterException(
                    "Cannot make the feed: " + String.valueOf(e.getMessage()).replaceAll("(?m)^:\\d+: ", ""), e);
        }
    }

    static Feed read(String name, Setting setting) {
        Section section = setting.section("topics", "tables", "operations", "where", "cloudevents", "commits");
        Map<String, List<String>> where = new LinkedHashMap<>();
        section.find("where")
                .map(Setting::entries)
                .orElse(Map.of())
                .forEach((column, values) -> where.put(column, each(values, Setting::text)));
        String[] operations = Feed.OPERATIONS.toArray(String[]::new);
        return new Feed(
                name,
                each(section.require("topics"), FeedSection::topic),
                section.find("tables")
                        .map(tables -> each(tables, Setting::word))
                        .orElse(List.of()),
                section.find("operations")
                        .map(chosen -> each(chosen, operation -> operation.choice(operations)))
                        .orElse(List.of()),
                where,
                section.find("cloudevents").map(Setting::bool).orElse(false),
                section.find("commits").map(Setting::bool).orElse(false));
    }

    private static String topic(Setting topic) {
        if (!topic.word().matches("[A-Za-z0-9._*-]{1,249}")) {
            throw topic.mistake(
                    "a topic's name has only ASCII letters, digits, dots, hyphens and underscores, and * stands for any.");
        }
        return topic.word();
    }

    private static List<String> each(Setting list, Function<Setting, String> reading) {
        return list.items().stream().map(reading).distinct().toList();
    }
}
