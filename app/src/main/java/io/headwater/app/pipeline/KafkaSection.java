package io.headwater.app.pipeline;

import io.headwater.runtime.Spelling;
import io.headwater.wire.HttpRegistry;
import io.headwater.wire.Registries;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.jspecify.annotations.Nullable;

/** The sections {@code kafka}, {@code embedded-kafka} and {@code schema-registry}. */
final class KafkaSection {
    /** Delivery exactly once rests on these. */
    private static final List<String> RESERVED = List.of(
            "group.id",
            "group.instance.id",
            "transactional.id",
            "application.id",
            "isolation.level",
            "enable.auto.commit",
            "auto.offset.reset",
            "key.serializer",
            "value.serializer",
            "key.deserializer",
            "value.deserializer");

    private KafkaSection() {}

    static Pipeline.Kafka kafka(Section top, Path file) {
        Optional<Setting> embedded = top.find("embedded-kafka");
        Optional<Setting> external = top.find("kafka");
        if (external.isEmpty()) {
            Optional<Section> section = embedded.map(setting -> setting.section("port", "data-dir"));
            int port = section.flatMap(s -> s.find("port"))
                    .map(s -> s.integer(0, 65535))
                    .orElse(9092);
            String directory =
                    section.flatMap(s -> s.find("data-dir")).map(Setting::word).orElse("headwater-data");
            return new Pipeline.Embedded(
                    port, file.toAbsolutePath().resolveSibling(directory).normalize());
        }
        if (embedded.isPresent()) {
            throw embedded.get().mistake("there is a kafka section too. Keep one of them.");
        }
        return new Pipeline.External(clientSettings(external.get()));
    }

    /** The settings of an outside registry; null for the built-in one. */
    static @Nullable Map<String, String> registry(Section top) {
        Setting setting = top.find("schema-registry").orElse(null);
        if (setting == null) {
            top.find("kafka").ifPresent(kafka -> {
                throw kafka.mistake("needs a schema-registry beside it: {url: ...} if the cluster has one, or else"
                        + " built-in. Two registries on one cluster would hand out the same ids.");
            });
            return null;
        }
        if (!setting.isMapping()) {
            if (!setting.word().equalsIgnoreCase(Registries.BUILT_IN)) {
                throw setting.mistake("expected built-in, or {url: ...}.");
            }
            return null;
        }
        Section section = setting.section(HttpRegistry.SETTINGS.toArray(String[]::new));
        Map<String, String> settings = new HashMap<>();
        section.keys().forEach(key -> settings.put(key, section.require(key).text()));
        section.find("bearer.auth.token")
                .filter(token -> !token.word().matches("[ -~]+"))
                .ifPresent(token -> {
                    throw token.mistake("expected one line of printable ASCII characters.");
                });
        section.require("url").as(url -> new HttpRegistry(Map.of("url", url))).close();
        return settings;
    }

    /** Plug-ins have settings of their own, so an unknown one is refused only if it is close to a known one. */
    private static Map<String, String> clientSettings(Setting section) {
        Map<String, ConfigDef.ConfigKey> known =
                new HashMap<>(ProducerConfig.configDef().configKeys());
        known.putAll(ConsumerConfig.configDef().configKeys());
        Map<String, String> settings = new HashMap<>();
        section.entries().forEach((typed, setting) -> {
            String lower = typed.toLowerCase(Locale.ROOT);
            ConfigDef.ConfigKey key = known.get(lower);
            if (RESERVED.contains(lower)) {
                throw setting.mistake("Headwater sets this itself for each service. Remove it.");
            }
            if (key == null && Spelling.isSlipFor(lower, known.keySet())) {
                throw setting.mistake("unknown key." + Spelling.didYouMean(lower, known.keySet()));
            }
            settings.put(key == null ? typed : lower, key == null ? setting.text() : checkedValue(key, setting));
        });
        if (!settings.containsKey("bootstrap.servers")) {
            throw section.mistake("the key bootstrap.servers is missing. Add it.");
        }
        return settings;
    }

    /** Kafka's own account of a mistake quotes the word that it stumbled over, which is often the password. */
    private static void checkLogin(Setting setting) {
        try {
            JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, new Password(setting.text())));
        } catch (IllegalArgumentException | KafkaException e) {
            throw setting.mistake("expected one login module that Kafka allows, as in CLASS required username=\"...\""
                    + " password=\"...\"; with a backslash before each quote or backslash in a value.");
        }
    }

    private static String checkedValue(ConfigDef.ConfigKey key, Setting setting) {
        String value = key.type == ConfigDef.Type.LIST && !setting.isEmpty()
                ? String.join(",", setting.items().stream().map(Setting::text).toList())
                : setting.text();
        if (key.name.equals("bootstrap.servers") && !value.matches("(\\s*[^\\s,@]+:\\d{1,5}\\s*,?)+")) {
            throw setting.mistake("expected host:port, or several between commas.");
        }
        if (key.name.equals(SaslConfigs.SASL_JAAS_CONFIG)) {
            checkLogin(setting);
        }
        try {
            Object parsed = ConfigDef.parseType(key.name, value, key.type);
            if (key.validator != null) {
                key.validator.ensureValid(key.name, parsed);
            }
        } catch (ConfigException e) {
            throw setting.mistake(e.getMessage() + ".");
        }
        return value;
    }
}
