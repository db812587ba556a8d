package io.headwater.rules.steps;

import io.headwater.rules.sql.Expression;
import io.headwater.schematypes.Audit.Outcome;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.TableSchema;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A table, and short ways to write rules and records for it. */
public final class Sales {
    public static final TableSchema SCHEMA = TableSchema.of(
            "sales",
            1,
            Column.of("id", ColumnType.BIGINT).withId("1"),
            Column.of("amount", new ColumnType.Decimal(10, 2)).withId("2"),
            Column.of("country", ColumnType.varchar(4)).withId("3"),
            Column.of("email", ColumnType.TEXT).withId("4"));

    private Sales() {}

    public static RuleSet rules(Rule... steps) {
        return new RuleSet("cleanser", "in", "out", "out.rejected", List.of(steps));
    }

    public static Sql sql(String text) {
        return new Sql(new Expression(text), text, "shop.yaml:7");
    }

    public static ColumnName name(String column) {
        return new ColumnName(column, "shop.yaml:7");
    }

    public static Rule set(String column, String value) {
        return new Assign(Map.of(name(column), sql(value)));
    }

    public static Rule check(String title, String that, Outcome otherwise) {
        return new Check(title, new Condition.That(that, sql(that)), otherwise, Map.of());
    }

    public static Rule fix(String title, String that, String column, String value) {
        return new Check(title, new Condition.That(that, sql(that)), Outcome.FAIL, Map.of(name(column), sql(value)));
    }

    public static Change sale(ChangeType type, long id, String amount, String country) {
        return Change.of(type, SCHEMA, id, amount == null ? null : new BigDecimal(amount), country, "ann@example.com");
    }

    /** The change type's code, then the values. */
    public static String text(Change change) {
        return change.type().code() + (change.type().isMark() ? "" : Arrays.toString(change.row()));
    }
}
