package io.headwater.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headwater.rules.sql.Expression;
import io.headwater.rules.sql.ExpressionException;
import io.headwater.rules.sql.Scope;
import io.headwater.rules.sql.Term;
import io.headwater.schematypes.ColumnType;
import java.util.List;

/** The SQL of a rule, which the workbench takes over HTTP. It compiles, or is refused with a reason. */
final class ExpressionsTarget implements Target, Scope {
    private static final List<String> NAMES = List.of("n", "s", "t", "j");
    private static final List<ColumnType> TYPES =
            List.of(new ColumnType.Decimal(10, 2), ColumnType.TEXT, new ColumnType.Moment(6), ColumnType.JSON);

    @Override
    public List<byte[]> seeds() {
        return Target.texts(
                "case when n between 1 and 2e3 then round(n * 1.19, 2) else -n end",
                "upper(trim(s)) || j ->> 'a' like 'x%' escape '!' or s ~ '^(a+)b$'",
                "extract(year from t + interval '1 day')::numeric(6,1) in (1, null)",
                "coalesce(old.s, cast(n as varchar(9)), to_char(t, 'YYYY')) is distinct from substring(s from 2)");
    }

    @Override
    public void take(byte[] input) {
        try {
            new Expression(new String(input, UTF_8)).value(this, null);
        } catch (ExpressionException e) {
            Target.require(!e.getMessage().isEmpty(), "A refusal says why");
        }
    }

    @Override
    public List<String> names(boolean old) {
        return NAMES;
    }

    @Override
    public Term column(String name, boolean old) {
        return Term.slot(TYPES.get(NAMES.indexOf(name)), NAMES.indexOf(name));
    }
}
