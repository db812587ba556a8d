package io.headwater.rules.steps;

import io.headwater.rules.sql.Expression;
import io.headwater.rules.sql.ExpressionException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** A column's name as the user typed it, and where. */
public record ColumnName(String name, String location) {
    /** The position of the column that it means. */
    int in(List<String> names) {
        try {
            return names.indexOf(Expression.resolve(name, false, names));
        } catch (ExpressionException e) {
            throw mistake(String.valueOf(e.getMessage()));
        }
    }

    RuleException mistake(String causeAndCure) {
        return new RuleException(location, causeAndCure);
    }

    static String join(Collection<ColumnName> names) {
        return names.stream().map(ColumnName::name).collect(Collectors.joining(", "));
    }
}
