package io.headwater.rules.sql;

import java.util.List;

/** An expression's tree before it is typed. Operators and special forms are calls. */
sealed interface Syntax {
    /** Where it begins, counted from 1; 0 if the parser does not say. */
    int position();

    record Name(boolean old, String name, boolean quoted, int position) implements Syntax {}

    record Literal(Term term, int position) implements Syntax {}

    record Cast(Syntax operand, TypeName type, int position) implements Syntax {}

    record Call(String name, List<Syntax> arguments, int position) implements Syntax {}
}
