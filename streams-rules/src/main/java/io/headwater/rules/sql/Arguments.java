package io.headwater.rules.sql;

import io.headwater.schematypes.ColumnType;
import java.util.List;
import java.util.stream.Collectors;

/** The typed arguments of one call. */
record Arguments(Syntax.Call call, List<Term> all) {
    int size() {
        return all.size();
    }

    Term get(int index) {
        return all.get(index);
    }

    /** An argument that must be of this kind, or become so without a cast. */
    Term as(int index, Kind kind) {
        try {
            return Casts.implicit(all.get(index), kind);
        } catch (ExpressionException e) {
            throw e.at(call.arguments().get(index).position());
        }
    }

    Term text(int index) {
        return as(index, Kind.TEXT);
    }

    Term text(int index, String otherwise) {
        return index < size() ? text(index) : Term.constant(ColumnType.TEXT, otherwise);
    }

    Term integer(int index) {
        return as(index, Kind.INTEGER);
    }

    /** An argument that must be the same text for every row. */
    String literal(int index) {
        Term term = text(index);
        if (!term.isConstant() || !(term.value() instanceof String text)) {
            throw new ExpressionException(call.arguments().get(index).position(), "expected text in single quotes.");
        }
        return text;
    }

    ExpressionException mismatch() {
        String kinds = all.stream().map(term -> term.kind.toString()).collect(Collectors.joining(" and "));
        return new ExpressionException(call.name() + " does not take " + kinds + ". Add a CAST.");
    }
}
