package io.headwater.metadata;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The settings of someone's Kafka client, and what the reporter reads from them. They hold credentials. */
final class AppSettings {
    private static final Pattern GENERATED_CLIENT_ID = Pattern.compile("(producer|consumer-.*)-\\d+");
    private static final Duration SETTLE = Duration.ofMinutes(15);

    private final Map<String, Object> values = new HashMap<>();

    AppSettings(Map<?, ?> given) {
        given.forEach((key, value) -> values.put(String.valueOf(key), value));
    }

    /** The setting as text, with commas between the items of a list; null if it is absent or blank. */
    @Nullable
    String text(String key) {
        Object value = values.get(key);
        String text = value instanceof Collection<?> items
                ? items.stream().map(String::valueOf).collect(Collectors.joining(","))
                : Objects.toString(value, "");
        return text.isBlank() ? null : text.strip();
    }

    String text(String key, String fallback) {
        return Objects.requireNonNullElse(text(key), fallback);
    }

    String namespace() {
        return text("headwater.namespace", "kafka");
    }

    /** The first name that every instance of the app has in common. */
    String name() {
        for (String key : new String[] {"headwater.name", "application.id", "group.id"}) {
            String name = text(key);
            if (name != null) {
                return name;
            }
        }
        String clientId = text("client.id");
        boolean generated = clientId == null
                || GENERATED_CLIENT_ID.matcher(clientId).matches()
                || clientId.equals("producer-" + text("transactional.id"));
        return clientId == null || generated ? program() : clientId;
    }

    About about() {
        String owners = text("headwater.owners");
        return new About(
                text("headwater.description"),
                owners == null
                        ? About.NOTHING.owners()
                        : Arrays.stream(owners.split(",")).map(String::strip).toList(),
                About.NOTHING.tags());
    }

    /** How long an instance runs before the topics that it has not used are taken out of the graph. */
    Duration settle() {
        String millis = text("headwater.settle.ms");
        if (millis != null && !millis.matches("\\d{1,15}")) {
            throw new IllegalArgumentException("headwater.settle.ms must be a number of milliseconds, not " + millis);
        }
        return millis == null ? SETTLE : Duration.ofMillis(Long.parseLong(millis));
    }

    Dataset topic(String name) {
        return Dataset.topic(text("bootstrap.servers", ""), null, name);
    }

    /** These settings, with those under {@code prefix} in place of the plain ones. */
    AppSettings preferring(String prefix) {
        AppSettings merged = new AppSettings(values);
        values.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                merged.values.put(key.substring(prefix.length()), value);
            }
        });
        return merged;
    }

    Map<String, Object> values() {
        return values;
    }

    /** The main class or jar. Its arguments follow in the same property, and may hold secrets. */
    private static String program() {
        String command = System.getProperty("sun.java.command", "").split(" ", 2)[0];
        String name = command.replaceFirst(".*[/\\\\]", "").replaceFirst("(-\\d.*)?\\.jar$", "");
        return name.isEmpty() ? "unnamed" : name;
    }
}
