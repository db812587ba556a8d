package io.headwater.rules.sql;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.headwater.schematypes.ColumnType;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** JSON, as PostgreSQL's type {@code json}: a part of a document keeps its text, and so a number all its digits. */
final class Jsons {
    private static final JsonFactory FACTORY = new JsonFactory();

    private interface Reading<T> {
        T read(JsonParser parser) throws IOException;
    }

    private Jsons() {}

    static void define(Functions all) {
        all.add("->", 2, 2, Jsons::member);
        all.add("->>", 2, 2, a -> asText(member(a)));
        all.add("#>", 2, 2, Jsons::path);
        all.add("#>>", 2, 2, a -> asText(path(a)));
        all.add("json_extract_path,jsonb_extract_path", 2, Functions.MANY, Jsons::steps);
        all.add("json_extract_path_text,jsonb_extract_path_text", 2, Functions.MANY, a -> asText(steps(a)));
        all.add("json_typeof,jsonb_typeof", 1, 1, a -> Term.strict(ColumnType.TEXT, a.as(0, Kind.JSON), Jsons::typeOf));
        all.add(
                "json_array_length,jsonb_array_length",
                1,
                1,
                a -> Term.<String>strict(ColumnType.INTEGER, a.as(0, Kind.JSON), json -> {
                    if (!typeOf(json).equals("array")) {
                        throw new ValueException("the JSON value is not an array");
                    }
                    return (long) children(json).size();
                }));
        all.add(
                "to_json,to_jsonb",
                1,
                1,
                a -> Term.strict(ColumnType.JSON, a.get(0), value -> json(value, a.get(0).kind)));
        all.add("json_build_object,jsonb_build_object", 2, Functions.MANY, Jsons::object);
    }

    static String valid(String json) {
        return read(json, parser -> {
            parser.skipChildren();
            parser.finishToken();
            if (parser.currentToken() == null || parser.nextToken() != null) {
                throw new IOException();
            }
            return json;
        });
    }

    private static Term member(Arguments a) {
        boolean index = a.get(1).kind == Kind.INTEGER;
        String container = index ? "array" : "object";
        return Term.<String, Object>strict(
                ColumnType.JSON,
                a.as(0, Kind.JSON),
                index ? a.get(1) : a.text(1),
                (json, step) -> typeOf(json).equals(container) ? child(json, step.toString()) : null);
    }

    private static Term path(Arguments a) {
        String path = a.literal(1).strip();
        if (!path.matches("\\{[^\"{}\\\\]*}")) {
            throw new ExpressionException("write a path as '{a,0,b}', or use json_extract_path.");
        }
        String inner = path.substring(1, path.length() - 1).strip();
        List<String> steps = inner.isEmpty() ? List.of() : List.of(inner.split("\\s*,\\s*", -1));
        return Term.<String>strict(ColumnType.JSON, a.as(0, Kind.JSON), json -> follow(json, steps));
    }

    private static Term steps(Arguments a) {
        List<Term> terms = IntStream.range(0, a.size())
                .mapToObj(i -> a.as(i, i == 0 ? Kind.JSON : Kind.TEXT))
                .toList();
        return Term.strict(
                ColumnType.JSON,
                terms,
                v -> follow((String) v[0], Arrays.asList(v).subList(1, v.length)));
    }

    private static @Nullable String follow(String json, List<?> steps) {
        String found = json;
        for (int i = 0; found != null && i < steps.size(); i++) {
            found = child(found, steps.get(i).toString());
        }
        return found;
    }

    /** A negative index counts from the end. */
    private static @Nullable String child(String json, String step) {
        Map<String, String> children = children(json);
        boolean fromEnd = step.startsWith("-")
                && step.matches("-\\d{1,9}")
                && typeOf(json).equals("array");
        return children.get(fromEnd ? Integer.toString(children.size() + Integer.parseInt(step)) : step);
    }

    /** The text of each member or element, by name or index. Of two with one name the last counts. */
    private static Map<String, String> children(String json) {
        return read(json, parser -> {
            Map<String, String> children = new HashMap<>();
            while (parser.getParsingContext().getNestingDepth() > 0
                    && !parser.nextToken().isStructEnd()) {
                String name = Integer.toString(children.size());
                if (parser.hasToken(JsonToken.FIELD_NAME)) {
                    name = parser.currentName();
                    parser.nextToken();
                }
                int start = (int) parser.currentTokenLocation().getCharOffset();
                parser.skipChildren();
                parser.finishToken();
                children.put(name, json.substring(start, (int)
                        parser.currentLocation().getCharOffset()));
            }
            return children;
        });
    }

    private static Term asText(Term json) {
        return Term.<String>strict(
                ColumnType.TEXT,
                json,
                text -> read(text, parser -> switch (parser.currentToken()) {
                            case VALUE_STRING -> Optional.of(parser.getText());
                            case VALUE_NULL -> Optional.empty();
                            default -> Optional.of(text.strip());
                        })
                        .orElse(null));
    }

    private static String typeOf(String json) {
        return read(json, parser -> switch (parser.currentToken()) {
            case START_OBJECT -> "object";
            case START_ARRAY -> "array";
            case VALUE_STRING -> "string";
            case VALUE_TRUE, VALUE_FALSE -> "boolean";
            case VALUE_NULL -> "null";
            default -> "number";
        });
    }

    private static Term object(Arguments a) {
        if (a.size() % 2 != 0) {
            throw new ExpressionException("give each name a value.");
        }
        List<String> names = IntStream.range(0, a.size() / 2)
                .mapToObj(i -> json(a.literal(2 * i), Kind.TEXT))
                .toList();
        return Term.of(ColumnType.JSON, frame -> {
            StringJoiner members = new StringJoiner(", ", "{", "}");
            for (int i = 0; i < names.size(); i++) {
                Term member = a.get(2 * i + 1);
                Object value = member.code.run(frame);
                Texts.requireRoom(
                        members.add(names.get(i) + " : " + (value == null ? "null" : json(value, member.kind)))
                                .length());
            }
            return members.toString();
        });
    }

    private static String json(Object value, Kind kind) {
        String text = Notation.print(value, kind);
        if (kind == Kind.JSON || kind == Kind.BOOLEAN || (kind.isNumber() && Notation.special(text) == null)) {
            return text;
        }
        String spelled = kind == Kind.TIMESTAMP || kind == Kind.MOMENT
                ? text.replaceFirst(" ", "T").replace("+00", "+00:00")
                : text;
        return "\"" + new String(JsonStringEncoder.getInstance().quoteAsString(spelled)) + "\"";
    }

    /** Reads from the first token on. */
    private static <T> T read(String json, Reading<T> reading) {
        try (JsonParser parser = FACTORY.createParser(json)) {
            if (parser.nextToken() == null) {
                throw new IOException();
            }
            return reading.read(parser);
        } catch (IOException e) {
            throw new ValueException("the text is not valid JSON");
        }
    }
}
