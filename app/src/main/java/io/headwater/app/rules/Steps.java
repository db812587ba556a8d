package io.headwater.app.rules;

import io.headwater.app.pipeline.BadFileException;
import io.headwater.app.pipeline.Section;
import io.headwater.app.pipeline.Setting;
import io.headwater.rules.sql.Expression;
import io.headwater.rules.sql.ExpressionException;
import io.headwater.rules.steps.Assign;
import io.headwater.rules.steps.Check;
import io.headwater.rules.steps.ColumnName;
import io.headwater.rules.steps.Condition;
import io.headwater.rules.steps.Drop;
import io.headwater.rules.steps.Filter;
import io.headwater.rules.steps.Lookup;
import io.headwater.rules.steps.Mask;
import io.headwater.rules.steps.Masking;
import io.headwater.rules.steps.Rename;
import io.headwater.rules.steps.Route;
import io.headwater.rules.steps.Rule;
import io.headwater.rules.steps.Sql;
import io.headwater.runtime.Spelling;
import io.headwater.schematypes.Audit.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads a rule service's {@code steps}. */
final class Steps {
    private static final int MAX_STEPS = 1000;
    private static final int MAX_CONDITIONS = 10_000;
    private static final List<String> KINDS =
            List.of("set", "check", "filter", "rename", "drop", "mask", "lookup", "route", "java");

    private final Function<Setting, Rule> java;

    /** YAML's aliases can make a short text into very many. */
    private int conditions;

    private Steps(Function<Setting, Rule> java) {
        this.java = java;
    }

    /**
     * Reads them.
     *
     * @param java reads a step that is a user's class
     * @throws BadFileException naming the first mistake of each step
     */
    static List<Rule> read(Setting steps, Function<Setting, Rule> java) {
        List<Setting> items = steps.items();
        if (items.size() > MAX_STEPS) {
            throw steps.mistake("a rule service has up to " + MAX_STEPS + " steps. Split it in two.");
        }
        Steps reader = new Steps(java);
        List<Rule> rules = new ArrayList<>();
        List<String> mistakes = new ArrayList<>();
        for (Setting item : items) {
            try {
                rules.add(requireFollows(rules, reader.step(item), item));
            } catch (BadFileException e) {
                mistakes.add(String.valueOf(e.getMessage()));
            }
        }
        if (!mistakes.isEmpty()) {
            throw new BadFileException(String.join("\n", mistakes));
        }
        return rules;
    }

    /** A mapping whose keys are columns. */
    static <T> Map<ColumnName, T> byColumn(Setting mapping, Function<Setting, T> reading) {
        Map<ColumnName, T> values = new LinkedHashMap<>();
        mapping.entries()
                .forEach((name, value) -> values.put(new ColumnName(name, value.location()), reading.apply(value)));
        if (values.isEmpty()) {
            throw mapping.mistake("needs at least one column.");
        }
        return values;
    }

    static List<ColumnName> columns(Setting list) {
        return list.items().stream().map(Steps::column).toList();
    }

    private static Rule requireFollows(List<Rule> earlier, Rule rule, Setting item) {
        if (earlier.stream().anyMatch(Route.class::isInstance)) {
            throw item.mistake("route must be the last step. Move this one before it.");
        }
        if (rule instanceof Check
                && earlier.stream().anyMatch(other -> other.title().equals(rule.title()))) {
            throw item.mistake("another check has this name. Verdicts are counted by name, so rename one.");
        }
        return rule;
    }

    private Rule step(Setting item) {
        List<String> keys = item.entries().keySet().stream()
                .map(key -> key.toLowerCase(Locale.ROOT))
                .toList();
        List<String> kinds = keys.stream().filter(KINDS::contains).toList();
        if (kinds.size() != 1) {
            throw item.mistake(
                    kinds.isEmpty()
                            ? "a step is one of " + String.join(", ", KINDS) + "."
                                    + (keys.isEmpty() ? "" : Spelling.didYouMean(keys.get(0), KINDS))
                            : String.join(" and ", kinds) + " are steps of their own. Begin each with a hyphen.");
        }
        String kind = kinds.get(0);
        Supplier<Setting> only = () -> item.section(kind).require(kind);
        return switch (kind) {
            case "set" -> new Assign(byColumn(only.get(), Steps::sql));
            case "filter" -> new Filter(sql(only.get()));
            case "rename" -> new Rename(byColumn(only.get(), Setting::word));
            case "drop" -> new Drop(columns(only.get()));
            case "mask" -> new Mask(byColumn(only.get(), Steps::masking));
            case "route" -> route(only.get());
            case "check" -> check(item);
            case "lookup" -> lookup(item);
            default -> java.apply(item);
        };
    }

    private Check check(Setting item) {
        Section section = item.section("check", "that", "all", "any", "else", "fix");
        return new Check(
                section.require("check").word(),
                condition("", item, section),
                section.find("else")
                        .map(setting -> outcome(setting.choice("fail", "warn")))
                        .orElse(Outcome.FAIL),
                section.find("fix").map(fix -> byColumn(fix, Steps::sql)).orElse(Map.of()));
    }

    private Condition condition(String name, Setting item, Section section) {
        List<String> given =
                Stream.of("that", "all", "any").filter(section.keys()::contains).toList();
        if (given.size() != 1) {
            throw item.mistake("a check needs exactly one of that, all and any.");
        }
        Setting body = section.require(given.get(0));
        return given.get(0).equals("that")
                ? that(name, body)
                : new Condition.Group(
                        name,
                        given.get(0).equals("all"),
                        body.items().stream().map(this::member).toList());
    }

    private Condition member(Setting item) {
        if (++conditions > MAX_CONDITIONS) {
            throw item.mistake(
                    "a rule service has up to " + MAX_CONDITIONS + " conditions in groups. Split it in two.");
        }
        if (!item.isMapping()) {
            return that("", item);
        }
        Section section = item.section("check", "that", "all", "any");
        return condition(section.find("check").map(Setting::word).orElse(""), item, section);
    }

    private static Condition that(String name, Setting setting) {
        Sql sql = sql(setting);
        return new Condition.That(name.isEmpty() ? sql.toString() : name, sql);
    }

    private static Lookup lookup(Setting item) {
        Section section = item.section("lookup", "on", "columns", "else");
        Map<ColumnName, ColumnName> columns = new LinkedHashMap<>();
        section.find("columns").ifPresent(given -> {
            if (given.isMapping()) {
                columns.putAll(byColumn(given, Steps::column));
            } else {
                columns(given).forEach(column -> columns.put(column, column));
            }
        });
        return new Lookup(
                RulesSection.topic(section.require("lookup")),
                item.location(),
                byColumn(section.require("on"), Steps::sql),
                columns,
                section.find("else")
                        .map(setting -> outcome(setting.choice("warn", "fail", "pass")))
                        .orElse(Outcome.WARN));
    }

    private static Route route(Setting routes) {
        Map<String, Sql> conditions = new LinkedHashMap<>();
        routes.entries()
                .forEach((topic, condition) -> conditions.put(RulesSection.topic(topic, condition), sql(condition)));
        if (conditions.isEmpty()) {
            throw routes.mistake("needs at least one topic with its condition.");
        }
        return new Route(conditions);
    }

    private static Masking masking(Setting setting) {
        if (!setting.isMapping()) {
            if (!setting.text().strip().equalsIgnoreCase("null")) {
                throw setting.mistake("expected {hash: SECRET}, {partial: {first: 1, last: 4}} or null.");
            }
            return new Masking.Null();
        }
        Section section = setting.section("hash", "partial");
        if (section.keys().size() != 1) {
            throw setting.mistake("give either hash or partial.");
        }
        return section.find("hash")
                .<Masking>map(secret -> new Masking.Hash(secret.word()))
                .orElseGet(() -> {
                    Section kept = section.require("partial").section("first", "last");
                    Function<String, Integer> count = end -> kept.find(end)
                            .map(number -> number.integer(0, 1000))
                            .orElse(0);
                    return new Masking.Partial(count.apply("first"), count.apply("last"));
                });
    }

    private static Outcome outcome(String word) {
        return Outcome.valueOf(word.toUpperCase(Locale.ROOT));
    }

    private static ColumnName column(Setting setting) {
        return new ColumnName(setting.word(), setting.location());
    }

    private static Sql sql(Setting setting) {
        String text = setting.word();
        try {
            return new Sql(new Expression(text), setting.typed(), setting.location());
        } catch (ExpressionException e) {
            throw setting.mistake(Sql.describe(e, setting.typed()));
        }
    }
}
