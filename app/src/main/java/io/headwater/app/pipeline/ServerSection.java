package io.headwater.app.pipeline;

import io.headwater.app.server.Right;
import io.headwater.app.server.ServerSettings;
import io.headwater.app.server.Token;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The section {@code server}. */
final class ServerSection {
    private static final int SHORTEST_TOKEN = 8;

    private ServerSection() {}

    static ServerSettings read(Setting setting) {
        Section section = setting.section("host", "port", "tokens", "aliases");
        ServerSettings server = new ServerSettings(
                section.find("host").map(Setting::word).orElse("127.0.0.1"),
                section.find("port").map(port -> port.integer(0, 65535)).orElse(8080),
                section.find("tokens").map(Setting::items).orElse(List.of()).stream()
                        .map(ServerSection::token)
                        .toList(),
                section.find("aliases").map(Setting::texts).orElse(Map.of()));
        if (!ServerSettings.isLoopback(server.host()) && server.tokens().isEmpty()) {
            throw section.require("host")
                    .mistake("anyone who can reach this address could read and change the graph. Add tokens:"
                            + " [{token: \"${HEADWATER_TOKEN}\", rights: [lineage]}], or listen on 127.0.0.1.");
        }
        return server;
    }

    private static Token token(Setting setting) {
        if (!setting.isMapping()) {
            throw setting.mistake("expected {token: ..., rights: [...]}.");
        }
        Section section = setting.section("token", "rights");
        String secret = section.require("token").word();
        if (secret.length() < SHORTEST_TOKEN) {
            throw section.require("token")
                    .mistake("too easy to guess. Use at least " + SHORTEST_TOKEN + " characters.");
        }
        return new Token(
                secret,
                section.require("rights").items().stream()
                        .map(right -> right.choice(Right.class))
                        .collect(Collectors.toSet()));
    }
}
