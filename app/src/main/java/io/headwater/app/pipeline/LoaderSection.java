package io.headwater.app.pipeline;

import io.headwater.databases.Database;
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
                "names");
        Database database = connections.of(section);
        Mode mode = choice(section, "mode", Mode.MIRROR);
        if (mode != Mode.MIRROR) {
            refuseInHistory(section, "on-drop-column", "drop");
            refuseInHistory(section, "on-truncate", "apply");
        }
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
                section.find("metadata-columns").map(Setting::bool).orElse(true),
                section.find("audit-columns").map(Setting::bool).orElse(false),
                section.find("types").map(types -> types(types, database)).orElse(List.of()),
                section.find("key").map(LoaderSection::keys).orElse(List.of()),
                choice(section, "on-error", OnError.STOP),
                choice(section, "on-drop-column", OnDropColumn.DROP),
                choice(section, "on-truncate", OnTruncate.APPLY),
                choice(section, "existing-table", ExistingTable.REFUSE),
                choice(section, "names", LetterCase.FOLD)));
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
