package io.headwater.operations.verify;

import io.headwater.rules.sql.Expression;
import io.headwater.rules.steps.Assign;
import io.headwater.rules.steps.Cell;
import io.headwater.rules.steps.Check;
import io.headwater.rules.steps.Condition;
import io.headwater.rules.steps.Filter;
import io.headwater.rules.steps.Judgement;
import io.headwater.rules.steps.Plan;
import io.headwater.rules.steps.Route;
import io.headwater.rules.steps.Rule;
import io.headwater.rules.steps.RuleSet;
import io.headwater.rules.steps.Source;
import io.headwater.rules.steps.Sql;
import io.headwater.rules.steps.Table;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.TableSchema;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A rule service's steps, run again on a source's rows. What came from the clock, a change's origin or a lookup cannot
 * be computed again, and neither can anything that is made from it.
 */
final class Stage {
    /** A column that each such expression is made to read, so that the plan's own lineage shows where they lead. */
    private static final Column MARKER = Column.of("headwater moment", ColumnType.BOOLEAN);

    private final RuleSet rules;
    private final int destination;
    private final Plan plan;
    private final Set<String> unrepeatable;
    private final boolean undecidable;

    /** Takes the position of its topic among the service's destinations, and the schemas of the topics it looks in. */
    Stage(RuleSet rules, int destination, Path input, Function<String, TableSchema> lookedUp) {
        this.rules = rules;
        this.destination = destination;
        Function<String, Table> tables = topic -> Table.empty(lookedUp.apply(topic));
        TableSchema schema = input.schema();
        this.plan = new Plan(rules, schema, tables);
        Plan marked = new Plan(
                new RuleSet(
                        rules.name(),
                        rules.from(),
                        rules.to(),
                        rules.quarantine(),
                        rules.steps().stream().map(Stage::marked).toList()),
                schema.withColumns(Stream.concat(schema.columns().stream(), Stream.of(MARKER))
                        .toList()),
                tables);
        Predicate<Source> lost = source -> !source.topic().equals(rules.from())
                || source.column().equals(MARKER.name())
                || input.unrepeatable().contains(source.column());
        this.unrepeatable = marked.cells().stream()
                .filter(cell -> cell.sources().keySet().stream().anyMatch(lost))
                .map(Cell::column)
                .map(Column::name)
                .collect(Collectors.toSet());
        this.undecidable = marked.needs().stream().anyMatch(need -> need.decides() && lost.test(need.source()));
    }

    String service() {
        return rules.name();
    }

    String topic() {
        return rules.destinations().get(destination);
    }

    TableSchema schema() {
        return plan.output();
    }

    Set<String> unrepeatable() {
        return unrepeatable;
    }

    /** Whether it cannot be told again which rows pass. */
    boolean isUndecidable() {
        return undecidable;
    }

    /** Null for a row that is filtered out, quarantined or routed elsewhere. */
    @Nullable
    Object @Nullable [] apply(@Nullable Object[] row) {
        Judgement judged = plan.judge(Change.of(ChangeType.READ, plan.input(), row));
        return judged.destination() == destination ? plan.passed(judged).row() : null;
    }

    private static Rule marked(Rule rule) {
        if (rule instanceof Assign assign) {
            return new Assign(marked(assign.values()));
        } else if (rule instanceof Filter filter) {
            return new Filter(marked(filter.condition()));
        } else if (rule instanceof Route route) {
            return new Route(marked(route.conditions()));
        } else if (rule instanceof Check check) {
            return new Check(check.title(), marked(check.condition()), check.otherwise(), marked(check.fix()));
        }
        return rule;
    }

    private static Condition marked(Condition condition) {
        if (condition instanceof Condition.Group group) {
            return new Condition.Group(
                    group.name(),
                    group.all(),
                    group.members().stream().map(Stage::marked).toList());
        }
        Condition.That that = (Condition.That) condition;
        return new Condition.That(that.name(), marked(that.sql()));
    }

    private static <K> Map<K, Sql> marked(Map<K, Sql> expressions) {
        Map<K, Sql> marked = new LinkedHashMap<>();
        expressions.forEach((key, sql) -> marked.put(key, marked(sql)));
        return marked;
    }

    private static Sql marked(Sql sql) {
        return Repeatable.test(sql.expression().toString())
                ? sql
                : new Sql(
                        new Expression("CASE WHEN \"" + MARKER.name() + "\" THEN (" + sql.expression() + "\n) END"),
                        sql.location());
    }
}
