package io.headwater.producers.oracle;

import io.headwater.schematypes.Column;
import io.headwater.schematypes.Evolution;
import io.headwater.schematypes.Step;
import io.headwater.schematypes.TableSchema;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a statement, or the difference between two schemas, does to a table's rows without logging them. */
final class Ddl {
    private static final Pattern NO_KEYWORDS = Pattern.compile("(?s)\"[^\"]*\"|'[^']*'|/\\*.*?\\*/|--[^\\n]*");

    /** A partition that is split or merged gets new ids, and LogMiner no longer knows its earlier changes. */
    private static final Map<Pattern, String> EFFECTS = new LinkedHashMap<>();

    static {
        effect("^(CREATE|DROP|FLASHBACK) TABLE |^RENAME |^ALTER TABLE .* RENAME TO ", "another table took its name");
        effect(
                "^ALTER TABLE .* (TRUNCATE|DROP|EXCHANGE|SPLIT|MERGE|COALESCE) (SUB)?PARTITIONS? "
                        + "|^ALTER TABLE .* MODIFY (NONPARTITIONED|PARTITION BY) ",
                "its partitions have changed");
        effect(
                "^ALTER TABLE .* (DROP COLUMN|DROP \\(|SET UNUSED|RENAME COLUMN) ",
                "a column has been dropped or renamed");
        effect("^ALTER TABLE .* ADD .* (DEFAULT|IDENTITY|AS) ", "a new column has values in old rows");
        effect("^ALTER TABLE .* MODIFY .* AS \\( ", "a virtual column has changed");
        effect("^ALTER TABLE .* INCLUDING ROWS ", "rows have been left out of a move");
        effect("^ALTER TABLE .* (DROP SUPPLEMENTAL|NOLOGGING) ", "its logging has changed");
    }

    private Ddl() {}

    static boolean truncates(String sql) {
        return keywords(sql).startsWith("TRUNCATE TABLE ");
    }

    /** Why the statement calls for a new snapshot. The reason follows "since". */
    static Optional<String> unloggedChange(String sql) {
        String words = keywords(sql);
        return EFFECTS.entrySet().stream()
                .filter(effect -> effect.getKey().matcher(words).find())
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** The same, for what the catalog shows. */
    static Optional<String> unloggedChange(TableSchema from, TableSchema to) {
        for (Step step : Evolution.plan(from, to)) {
            if (step instanceof Step.Drop drop) {
                return Optional.of("its column " + drop.column().name() + " is gone");
            } else if (step instanceof Step.DropKey || step instanceof Step.SetKey) {
                return Optional.of("its key has changed");
            }
        }
        for (Column old : from.columns()) {
            Column column = Objects.requireNonNull(to.withId(old.id()));
            // A longer CHAR is padded anew.
            if (!old.typeText().equals(column.typeText())
                    && (!Evolution.widens(old.type(), column.type())
                            || old.typeText().matches("N?CHAR\\(.*")
                            || column.typeText().matches("N?CHAR\\(.*"))) {
                return Optional.of("the type of " + column.name() + " has changed");
            }
        }
        return Optional.empty();
    }

    private static void effect(String words, String reason) {
        EFFECTS.put(Pattern.compile(words), reason);
    }

    /** In capitals, each followed by one space. */
    private static String keywords(String sql) {
        String bare = NO_KEYWORDS.matcher(sql).replaceAll(part -> part.group().matches("(?s)[\"'].*") ? " ? " : " ");
        return bare.replaceAll("[(),;]", " $0 ").strip().replaceAll("\\s+", " ").toUpperCase(Locale.ROOT) + " ";
    }
}
