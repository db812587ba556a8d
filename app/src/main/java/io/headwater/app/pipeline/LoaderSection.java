package io.headwater.app.pipeline;

import io.headwater.databases.Database;
import io.headwater.databases.mysql.MySqlDialect;
import io.headwater.databases.postgres.PostgresDialect;
import io.headwater.loaders.ChosenType;
import io.headwater.loaders.Loader;
import io.headwater.loaders.LoaderSettings;
import io.headwater.loaders.LoaderSettings.ExistingTable;
import io.headwater.loaders.LoaderSettings.Key;
import io.headwater.loaders.LoaderSettings.LetterCase;
import io.headwater.loaders.LoaderSettings.Mode;
import io.headwater.loaders.LoaderSettings.OnDropColumn;
import io.headwater.loaders.LoaderSettings.OnError;
import io.headwater.loaders.LoaderSettings.OnTruncate;
import io.headwater.runtime.Glob;
import io.headwater.runtime.Service;
import io.headwater.runtime.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An entry of the section {@code loaders}. */
final class LoaderSection {
    private LoaderSection() {}

    static Service read(String name, Setting setting, Connections connections) {
        Section section = setting.section(
                "connection",
                "topics",
                "table",
                "mode",
                "metadata-columns",
                "audit-columns",
                "types",
                "key",
                "on-error",
                "on-drop-column",
                "on-truncate",
                "existing-table",
                "names",
                "sources",
                "two-way");
        Database database = connections.of(section);
        Mode mode = choice(section, "mode", Mode.MIRROR);
        if (mode != Mode.MIRROR) {
            refuseInHistory(section, "on-drop-column", "drop");
            refuseInHistory(section, "on-truncate", "apply");
        }
        boolean manySources = section.find("sources")
                .filter(choice -> choice.choice("one", "many").equals("many"))
                .isPresent();
        if (manySources && mode != Mode.MIRROR) {
            throw section.require("sources")
                    .mistake("only mirrors can share a table. Give each source a table of its own.");
        }
        String twoWay = section.find("two-way")
                .map(topic -> twoWay(topic, section, database))
                .orElse(null);
        return new Loader(new LoaderSettings(
                name,
                database,
                section.require("topics").items().stream()
                        .map(topic -> new Glob(topic.word()))
                        .toList(),
                section.find("table")
                        .map(table -> table.as(text -> new Template(text).allowing("table", "schema", "topic")))
                        .orElse(new Template("{table}")),
                mode,
                section.find("metadata-columns").map(Setting::bool).orElse(twoWay == null),
                section.find("audit-columns").map(Setting::bool).orElse(false),
                section.find("types").map(types -> types(types, database)).orElse(List.of()),
                section.find("key").map(LoaderSection::keys).orElse(List.of()),
                choice(section, "on-error", OnError.STOP),
                choice(section, "on-drop-column", OnDropColumn.DROP),
                choice(section, "on-truncate", OnTruncate.APPLY),
                choice(section, "existing-table", twoWay == null ? ExistingTable.REFUSE : ExistingTable.ADOPT),
                choice(section, "names", LetterCase.FOLD),
                manySources,
                twoWay));
    }

    /** The topic of the target's own producer. The target's tables are their users', so they get nothing of the loader's. */
    private static String twoWay(Setting topic, Section section, Database database) {
        if (!(database.dialect() instanceof PostgresDialect || database.dialect() instanceof MySqlDialect)) {
            throw topic.mistake("only PostgreSQL, MySQL and MariaDB can be replicated both ways. Remove this.");
        }
        if (!topic.word().matches("[A-Za-z0-9._-]+") || topic.word().matches("(?i)true|false")) {
            throw topic.mistake("expected the topic of the producer that reads " + database.name() + ".");
        }
        List<Setting> read = section.require("topics").items();
        if (read.size() != 1
                || new Glob(read.get(0).word()).isPattern()
                || read.get(0).word().equalsIgnoreCase(topic.word())) {
            throw section.require("topics")
                    .mistake("a two-way loader reads one topic, that of the other side. Name only that.");
        }
        Map.of(
                        "mode",
                        "mirror",
                        "sources",
                        "one",
                        "metadata-columns",
                        "false",
                        "audit-columns",
                        "false",
                        "existing-table",
                        "adopt")
                .forEach((key, only) -> section.find(key)
                        .filter(given -> !given.word().equalsIgnoreCase(only))
                        .ifPresent(given -> {
                            throw given.mistake("with two-way this is always " + only + ". Leave the key out.");
                        }));
        return topic.word();
    }

    private static <E extends Enum<E>> E choice(Section section, String key, E otherwise) {
        return section.find(key)
                .map(setting -> setting.choice(otherwise.getDeclaringClass()))
                .orElse(otherwise);
    }

    private static void refuseInHistory(Section section, String key, String removing) {
        section.find(key)
                .filter(setting -> setting.word().equalsIgnoreCase(removing))
                .ifPresent(setting -> {
                    throw setting.mistake(
                            "only a mirror can " + removing + ": the other modes remove nothing. Leave the key out.");
                });
    }

    private static List<ChosenType> types(Setting types, Database database) {
        List<ChosenType> chosen = new ArrayList<>();
        types.entries().forEach((columns, type) -> {
            // In braces, the comma of numeric(12,2) ends the entry.
            if (type.word().contains("(") && !type.word().contains(")")) {
                throw type.mistake("put a type that holds a comma in quotes.");
            }
            chosen.add(type.as(text -> ChosenType.of(columns, text, database.dialect())));
        });
        return chosen;
    }

    /** One list of fields for all topics, or a list for each topic or pattern. */
    private static List<Key> keys(Setting setting) {
        Map<String, Setting> byTopic = setting.isMapping() ? setting.entries() : Map.of("*", setting);
        return byTopic.entrySet().stream()
                .map(entry -> new Key(
                        new Glob(entry.getKey()),
                        entry.getValue().items().stream()
                                .map(Setting::word)
                                .distinct()
                                .toList()))
                .toList();
    }
}
