package io.headwater.app.pipeline;

import io.headwater.app.server.Right;
import io.headwater.app.server.ServerSettings;
import io.headwater.app.server.Tls;
import io.headwater.app.server.Token;
import io.headwater.schematypes.HeadwaterException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;

/** The section {@code server}. */
final class ServerSection {
    private static final int SHORTEST_TOKEN = 8;

    private ServerSection() {}

    static ServerSettings read(Setting setting, Path file) {
        Section section = setting.section("host", "port", "tls", "tokens", "aliases");
        ServerSettings server = new ServerSettings(
                section.find("host").map(Setting::word).orElse("127.0.0.1"),
                section.find("port").map(port -> port.integer(0, 65535)).orElse(8080),
                section.find("tls").map(tls -> tls(tls, file)).orElse(null),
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

    private static Supplier<SSLContext> tls(Setting setting, Path file) {
        Section section = setting.section("certificate", "key", "key-password");
        Path certificate = path(section.require("certificate"), file);
        Path key = section.find("key").map(given -> path(given, file)).orElse(certificate);
        String password = section.find("key-password").map(Setting::text).orElse(null);
        return () -> {
            try {
                return Tls.presenting(certificate, key, password);
            } catch (HeadwaterException e) {
                throw setting.mistake(String.valueOf(e.getMessage()));
            }
        };
    }

    /** Messages name the path, so a key that was pasted in its place must not get that far. */
    private static Path path(Setting setting, Path file) {
        String path = setting.word();
        if (!path.matches("\\P{Cntrl}{1,1000}") || path.contains("-----")) {
            throw setting.mistake("expected the path of a PEM file, not its content.");
        }
        return file.toAbsolutePath().resolveSibling(path).normalize();
    }

    private static Token token(Setting setting) {
        // A token that stands as a key must not be quoted back as an unknown one.
        if (!setting.isMapping() || setting.entries().keySet().stream().noneMatch("token"::equalsIgnoreCase)) {
            throw setting.mistake("expected {token: ..., rights: [...]}.");
        }
        Section section = setting.section("token", "rights");
        String secret = section.require("token").word();
        if (secret.length() < SHORTEST_TOKEN) {
            throw section.require("token")
                    .mistake("too easy to guess. Use at least " + SHORTEST_TOKEN + " characters.");
        }
        if (!secret.matches("[ -~]{1,1024}")) {
            throw section.require("token").mistake("HTTP cannot carry it. Use up to 1,024 printable ASCII characters.");
        }
        return new Token(
                secret,
                section.require("rights").items().stream()
                        .map(right -> right.choice(Right.class))
                        .collect(Collectors.toSet()));
    }
}
