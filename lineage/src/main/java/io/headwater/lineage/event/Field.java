package io.headwater.lineage.event;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A place in an event, which knows its path for the sake of errors. JSON's null counts as absent. */
record Field(JsonNode json, @Nullable Field parent, String key, int index) {
    static final int MAX_NAME = 4096;

    static Field root(JsonNode json) {
        return new Field(json, null, "", -1);
    }

    boolean present() {
        return !json.isMissingNode() && !json.isNull();
    }

    Field get(String name) {
        requireObjectOrAbsent();
        return new Field(json.path(name), this, name, -1);
    }

    Field facet(String name) {
        return get("facets").get(name);
    }

    List<Field> items() {
        if (present() && !json.isArray()) {
            throw wrong("must be an array");
        }
        List<Field> items = new ArrayList<>(json.size());
        for (JsonNode item : json) {
            items.add(new Field(item, this, "", items.size()));
        }
        return items;
    }

    List<Field> members() {
        requireObjectOrAbsent();
        List<Field> members = new ArrayList<>(json.size());
        json.properties().forEach(member -> members.add(new Field(member.getValue(), this, member.getKey(), -1)));
        return members;
    }

    @Nullable
    String text() {
        if (present() && !json.isTextual()) {
            throw wrong("must be a string");
        }
        return json.textValue();
    }

    /** The text, unless it is absent or empty. */
    @Nullable
    String said() {
        String text = text();
        return text == null || text.isEmpty() ? null : text;
    }

    /** A text that must be there, and identifies something. */
    String name() {
        String text = text();
        if (text == null || text.isEmpty()) {
            throw wrong(text == null ? "is missing" : "is empty");
        }
        if (text.length() > MAX_NAME) {
            throw wrong("is longer than " + MAX_NAME + " characters");
        }
        return text;
    }

    List<String> names() {
        return items().stream().map(Field::name).toList();
    }

    boolean flag(boolean otherwise) {
        return json.asBoolean(otherwise);
    }

    /** One of the constants, in any letter case. */
    <E extends Enum<E>> E choice(E otherwise) {
        String text = text();
        if (text == null) {
            return otherwise;
        }
        E[] choices = otherwise.getDeclaringClass().getEnumConstants();
        for (E choice : choices) {
            if (choice.name().equals(text.toUpperCase(Locale.ROOT))) {
                return choice;
            }
        }
        throw wrong("must be one of " + Arrays.toString(choices));
    }

    MalformedEventException wrong(String problem) {
        return new MalformedEventException((parent == null ? "The event" : path()) + " " + problem);
    }

    private void requireObjectOrAbsent() {
        if (!json.isObject() && present()) {
            throw wrong("must be an object");
        }
    }

    private String path() {
        Field above = Objects.requireNonNull(parent);
        if (above.parent == null) {
            return key;
        }
        return above.path() + (index < 0 ? "." + key : "[" + index + "]");
    }
}
