package io.headwater.app.pipeline;

import io.headwater.databases.Database;
import io.headwater.databases.postgres.PostgresCatalog;
import io.headwater.producers.Producer;
import io.headwater.producers.ProducerSettings;
import io.headwater.producers.ProducerSettings.Poll;
import io.headwater.producers.TableSelection;
import io.headwater.producers.polling.PollingCapture;
import io.headwater.producers.postgres.PostgresCapture;
import io.headwater.runtime.Service;
import io.headwater.runtime.Template;
import io.headwater.runtime.TopicSettings;
import java.time.Duration;
import java.util.Map;

/** An entry of the section {@code producers}. */
final class ProducerSection {
    private static final int MAX_PARTITIONS = 1000;

    private ProducerSection() {}

    static Service read(String name, Setting setting, Connections connections) {
        Section section = setting.section(
                "connection",
                "tables",
                "topic",
                "partitions",
                "replicas",
                "topic-config",
                "poll",
                "snapshot",
                "ordering");
        section.find("snapshot").ifPresent(snapshot -> snapshot.choice("initial"));
        section.find("ordering").ifPresent(ordering -> ordering.choice("table"));
        Database database = connections.of(section);
        Poll poll = section.find("poll").map(ProducerSection::poll).orElse(null);
        ProducerSettings settings = new ProducerSettings(
                name,
                database,
                new TableSelection(section.require("tables").items().stream()
                        .map(ProducerSection::table)
                        .toList()),
                section.find("topic").map(ProducerSection::topic).orElse(new Template("{connection}.{schema}.{table}")),
                new TopicSettings(
                        section.find("partitions")
                                .map(count -> count.integer(1, MAX_PARTITIONS))
                                .orElse(1),
                        section.find("replicas")
                                .map(count -> (short) count.integer(1, Short.MAX_VALUE))
                                .orElse(null),
                        section.find("topic-config")
                                .map(ProducerSection::topicConfig)
                                .orElse(Map.of())),
                poll);
        if (poll != null) {
            return new Producer(settings, new PollingCapture(settings, poll));
        }
        if (!database.dialect().engine().equals(PostgresCatalog.ENGINE)) {
            throw setting.mistake(
                    "Headwater cannot read the log of " + database.dialect().engine()
                            + ". Add poll: {column: ...}, naming a column that rises with each change.");
        }
        return new Producer(settings, new PostgresCapture(settings));
    }

    private static String table(Setting setting) {
        return setting.isMapping() ? setting.section("name").require("name").word() : setting.word();
    }

    private static Template topic(Setting setting) {
        Template template = setting.as(text -> new Template(text).allowing("connection", "schema", "table"));
        if (!template.fill(Map.of()).matches("[A-Za-z0-9._-]*")) {
            throw setting.mistake("a topic's name has only ASCII letters, digits, dots, hyphens and underscores.");
        }
        return template;
    }

    private static Map<String, String> topicConfig(Setting setting) {
        Setting policy = setting.entries().get("cleanup.policy");
        if (policy != null && !policy.word().equals("delete")) {
            throw policy.mistake("a topic of changes cannot be compacted, since its marks have no key. Remove this.");
        }
        return setting.texts();
    }

    private static Poll poll(Setting setting) {
        Section section = setting.section("column", "interval", "look-back");
        return new Poll(
                section.require("column").word(),
                section.find("interval").map(Setting::duration).orElse(Duration.ofSeconds(5)),
                section.find("look-back").map(Setting::duration).orElse(Duration.ofMinutes(1)));
    }
}
