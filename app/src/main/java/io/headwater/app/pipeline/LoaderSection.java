package io.headwater.app.pipeline;

import io.headwater.loaders.Loader;
import io.headwater.loaders.LoaderSettings;
import io.headwater.runtime.Glob;
import io.headwater.runtime.Service;
import io.headwater.runtime.Template;

/** An entry of the section {@code loaders}. */
final class LoaderSection {
    private LoaderSection() {}

    static Service read(String name, Setting setting, Connections connections) {
        Section section = setting.section("connection", "topics", "table", "mode", "metadata-columns");
        section.find("mode").ifPresent(mode -> mode.choice("mirror"));
        return new Loader(new LoaderSettings(
                name,
                connections.of(section),
                section.require("topics").items().stream()
                        .map(topic -> new Glob(topic.word()))
                        .toList(),
                section.find("table")
                        .map(table -> table.as(text -> new Template(text).allowing("table", "schema", "topic")))
                        .orElse(new Template("{table}")),
                section.find("metadata-columns").map(Setting::bool).orElse(true)));
    }
}
