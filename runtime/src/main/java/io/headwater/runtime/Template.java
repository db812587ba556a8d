package io.headwater.runtime;

import io.headwater.schematypes.HeadwaterException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A name with parts to fill in, such as {@code {schema}.{table}}. */
public record Template(String text) {
    private static final Pattern PART = Pattern.compile("\\{([^{}]*)}");

    /** Refuses parts other than these. */
    public Template allowing(String... parts) {
        Matcher part = PART.matcher(text);
        while (part.find()) {
            if (!List.of(parts).contains(name(part.group(1)))) {
                throw new HeadwaterException(part.group() + " stands for nothing here."
                        + Spelling.didYouMean(part.group(1), List.of(parts)));
            }
        }
        return this;
    }

    public String fill(Map<String, String> parts) {
        return PART.matcher(text)
                .replaceAll(part -> Matcher.quoteReplacement(parts.getOrDefault(name(part.group(1)), "")));
    }

    private static String name(String typed) {
        return typed.strip().toLowerCase(Locale.ROOT);
    }
}
