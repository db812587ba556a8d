package io.headwater.app.rules;

import io.headwater.rules.steps.Assign;
import io.headwater.rules.steps.Check;
import io.headwater.rules.steps.ColumnName;
import io.headwater.rules.steps.Condition;
import io.headwater.rules.steps.Drop;
import io.headwater.rules.steps.Filter;
import io.headwater.rules.steps.JavaStep;
import io.headwater.rules.steps.Lookup;
import io.headwater.rules.steps.Mask;
import io.headwater.rules.steps.Masking;
import io.headwater.rules.steps.Rename;
import io.headwater.rules.steps.Route;
import io.headwater.rules.steps.Rule;
import io.headwater.rules.steps.Sql;
import io.headwater.schematypes.Audit.Outcome;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;

/** Writes steps as {@link Steps} reads them. A variable stands for each secret. */
final class StepsYaml {
    private StepsYaml() {}

    static String write(List<Rule> steps) {
        DumpSettings settings = DumpSettings.builder()
                .setDefaultFlowStyle(FlowStyle.BLOCK)
                .setSplitLines(false)
                .build();
        return new Dump(settings)
                .dumpToString(steps.stream().map(StepsYaml::step).toList());
    }

    private static Map<String, Object> step(Rule rule) {
        Map<String, Object> step = new LinkedHashMap<>();
        if (rule instanceof Assign set) {
            step.put("set", byName(set.values(), Sql::toString));
        } else if (rule instanceof Check check) {
            step.put("check", check.title());
            step.putAll(body(check.condition()));
            if (!check.fix().isEmpty()) {
                step.put("fix", byName(check.fix(), Sql::toString));
            } else if (check.otherwise() == Outcome.WARN) {
                step.put("else", "warn");
            }
        } else if (rule instanceof Filter filter) {
            step.put("filter", filter.condition().toString());
        } else if (rule instanceof Rename rename) {
            step.put("rename", byName(rename.names(), name -> name));
        } else if (rule instanceof Drop drop) {
            step.put("drop", names(drop.columns()));
        } else if (rule instanceof Mask mask) {
            step.put("mask", byName(mask.columns(), StepsYaml::masking));
        } else if (rule instanceof Lookup lookup) {
            step.put("lookup", lookup.topic());
            step.put("on", byName(lookup.on(), Sql::toString));
            if (!lookup.columns().isEmpty()) {
                step.put("columns", byName(lookup.columns(), ColumnName::name));
            }
            step.put("else", lookup.otherwise().name().toLowerCase(Locale.ROOT));
        } else if (rule instanceof Route route) {
            Map<String, String> routes = new LinkedHashMap<>();
            route.conditions().forEach((topic, sql) -> routes.put(topic, sql.toString()));
            step.put("route", routes);
        } else if (rule instanceof JavaStep java) {
            step.put("java", java.code().getClass().getName());
        }
        return step;
    }

    private static Map<String, Object> body(Condition condition) {
        return condition instanceof Condition.Group group
                ? Map.of(
                        group.all() ? "all" : "any",
                        group.members().stream().map(StepsYaml::member).toList())
                : Map.of("that", ((Condition.That) condition).sql().toString());
    }

    private static Object member(Condition condition) {
        if (condition instanceof Condition.That that
                && that.name().equals(that.sql().toString())) {
            return that.name();
        }
        Map<String, Object> member =
                new LinkedHashMap<>(condition.name().isEmpty() ? Map.of() : Map.of("check", condition.name()));
        member.putAll(body(condition));
        return member;
    }

    private static Object masking(Masking masking) {
        if (masking instanceof Masking.Partial partial) {
            return Map.of("partial", new TreeMap<>(Map.of("first", partial.first(), "last", partial.last())));
        }
        return masking instanceof Masking.Hash ? Map.of("hash", "${MASK_SECRET}") : "null";
    }

    private static List<String> names(List<ColumnName> columns) {
        return columns.stream().map(ColumnName::name).toList();
    }

    private static <T> Map<String, Object> byName(Map<ColumnName, T> values, Function<T, Object> writing) {
        Map<String, Object> written = new LinkedHashMap<>();
        values.forEach((column, value) -> written.put(column.name(), writing.apply(value)));
        return written;
    }
}
