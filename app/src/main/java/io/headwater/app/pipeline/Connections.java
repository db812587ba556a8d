package io.headwater.app.pipeline;

import io.headwater.databases.Database;
import io.headwater.runtime.Spelling;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The section {@code connections}: each name with its database, or with none if its entry has a mistake. */
record Connections(Map<String, Optional<Database>> databases) {
    /** A service names a connection whose own mistake has been reported. */
    static final class AlreadyReported extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    static Database read(String name, Setting setting) {
        Section section = setting.section("url", "user", "password");
        String user = section.find("user").map(Setting::text).orElse(null);
        String password = section.find("password").map(Setting::text).orElse(null);
        return section.require("url").as(url -> new Database(name, url, user, password));
    }

    /** For a file without mistakes. */
    Map<String, Database> all() {
        return databases.values().stream()
                .flatMap(Optional::stream)
                .collect(Collectors.toMap(Database::name, database -> database));
    }

    /** The database that a service's {@code connection} names. */
    Database of(Section service) {
        Setting setting = service.require("connection");
        String typed = setting.word();
        return databases.keySet().stream()
                .filter(name -> databases.containsKey(typed) ? name.equals(typed) : name.equalsIgnoreCase(typed))
                .map(databases::get)
                .findFirst()
                .orElseThrow(() -> setting.mistake("there is no connection " + typed + " under connections."
                        + Spelling.didYouMean(typed, databases.keySet())))
                .orElseThrow(AlreadyReported::new);
    }
}
