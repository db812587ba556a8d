package io.headwater.databases.postgres;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.headwater.schematypes.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Arrays between PostgreSQL's text and JSON. */
final class ArrayText {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private ArrayText() {}

    static String toJson(String text, char delimiter, Function<String, Object> element) {
        StringBuilder json = new StringBuilder(text.length());
        StringBuilder item = new StringBuilder();
        boolean quoted = false;
        boolean inQuotes = false;
        int at = 0;
        while (at < text.length()) {
            char c = text.charAt(at++);
            if (c == '"') {
                quoted = true;
                inQuotes = !inQuotes;
            } else if (inQuotes || (c != '{' && c != '}' && c != delimiter)) {
                item.append(c == '\\' ? text.charAt(at++) : c);
            } else {
                if (!quoted && "NULL".contentEquals(item)) {
                    json.append("null");
                } else if (quoted || !item.isEmpty()) {
                    append(element.apply(item.toString()), json);
                }
                json.append(c == '{' ? '[' : c == '}' ? ']' : ',');
                item.setLength(0);
                quoted = false;
            }
        }
        return json.toString();
    }

    /** Takes the way from an element's string in JSON to its input text. */
    static String fromJson(String json, char delimiter, UnaryOperator<String> element) {
        StringBuilder text = new StringBuilder(json.length());
        try (JsonParser parser = JSON.createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token != JsonToken.END_ARRAY && !text.isEmpty() && text.charAt(text.length() - 1) != '{') {
                    text.append(delimiter);
                }
                switch (token) {
                    case START_ARRAY -> text.append('{');
                    case END_ARRAY -> text.append('}');
                    case START_OBJECT -> throw new IllegalArgumentException("the array holds an object");
                    case VALUE_STRING ->
                        text.append('"')
                                .append(element.apply(parser.getText())
                                        .replace("\\", "\\\\")
                                        .replace("\"", "\\\""))
                                .append('"');
                    default -> text.append(parser.getText());
                }
            }
        } catch (IOException e) {
            throw new IllegalArgumentException("the array is not JSON", e);
        }
        return text.toString();
    }

    private static void append(Object value, StringBuilder json) {
        if (value instanceof Boolean
                || value instanceof BigDecimal
                || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
            json.append(Values.text(value));
        } else {
            JsonStringEncoder.getInstance().quoteAsString(Values.text(value), json.append('"'));
            json.append('"');
        }
    }
}
