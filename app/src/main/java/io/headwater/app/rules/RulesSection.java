package io.headwater.app.rules;

import io.headwater.app.pipeline.Pipeline;
import io.headwater.app.pipeline.Section;
import io.headwater.app.pipeline.ServiceName;
import io.headwater.app.pipeline.Setting;
import io.headwater.rules.service.RuleService;
import io.headwater.rules.steps.RuleSet;
import io.headwater.runtime.Service;
import io.headwater.runtime.TopicSettings;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads one entry of the pipeline file's {@code rules}. */
public final class RulesSection {
    static final String TOPIC = "(?!\\.{1,2}$)[A-Za-z0-9._-]{1,240}";

    private RulesSection() {}

    /** Paths in it count from the folder of {@code file}. */
    public static RuleService read(String name, Setting setting, Path file) {
        Section section = setting.section("from", "to", "quarantine", "steps", "replicas", "topic-config");
        String to = topic(section.require("to"));
        RuleSet rules = new RuleSet(
                name,
                topic(section.require("from")),
                to,
                section.find("quarantine").map(RulesSection::topic).orElse(to + ".rejected"),
                Steps.read(section.require("steps"), new JavaSteps(file)::read));
        Set<String> topics = new HashSet<>(rules.lookups());
        topics.add(rules.from());
        for (String output : rules.outputs()) {
            if (!topics.add(output)) {
                throw setting.mistake("the topic " + output
                        + " is named twice. Each topic that a rule service writes must be one of its own.");
            }
        }
        return new RuleService(
                rules,
                new TopicSettings(
                        1,
                        section.find("replicas")
                                .map(replicas -> (short) replicas.integer(1, Short.MAX_VALUE))
                                .orElse(null),
                        section.find("topic-config").map(Setting::texts).orElse(Map.of())));
    }

    static List<RuleSet> all(List<Service> services) {
        return services.stream()
                .flatMap(service -> service instanceof RuleService rules ? Stream.of(rules.rules()) : Stream.empty())
                .toList();
    }

    /** The rule service that a command names. */
    static RuleSet named(String name, Pipeline pipeline, Path file) {
        return new ServiceName(file, name)
                .in(pipeline, RuleService.class, "rule service")
                .rules();
    }

    static String topic(String name, Setting setting) {
        if (!name.matches(TOPIC)) {
            throw setting.mistake(
                    "expected one topic's name: up to 240 ASCII letters, digits, dots, hyphens and underscores.");
        }
        return name;
    }

    static String topic(Setting setting) {
        return topic(setting.word(), setting);
    }
}
