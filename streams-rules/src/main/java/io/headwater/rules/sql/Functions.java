package io.headwater.rules.sql;

import io.headwater.runtime.Spelling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Every operator and function, by name. */
final class Functions {
    static final int MANY = Integer.MAX_VALUE;

    private static final Functions ALL = new Functions();

    private final Map<String, Definition> definitions = new HashMap<>();

    private record Definition(int fewest, int most, Function<Arguments, Term> compiler) {}

    private Functions() {
        Logic.define(this);
        Numbers.define(this);
        Texts.define(this);
        Patterns.define(this);
        Times.define(this);
        Jsons.define(this);
    }

    static Function<Arguments, Term> find(Syntax.Call call) {
        Definition definition = ALL.definitions.get(call.name());
        if (definition == null) {
            List<String> names = ALL.definitions.keySet().stream()
                    .filter(name -> name.matches("\\w+"))
                    .toList();
            throw new ExpressionException(
                    call.position(),
                    "there is no function " + call.name() + "." + Spelling.didYouMean(call.name(), names));
        }
        int count = call.arguments().size();
        if (count < definition.fewest || count > definition.most) {
            String range = definition.most == definition.fewest
                    ? ""
                    : definition.most == MANY ? " or more" : " to " + definition.most;
            throw new ExpressionException(
                    call.position(),
                    call.name() + " takes " + definition.fewest + range
                            + (definition.most == 1 ? " argument" : " arguments") + ", not " + count + ".");
        }
        return definition.compiler;
    }

    /** Defines a function under each of the names, which commas separate. */
    void add(String names, int fewest, int most, Function<Arguments, Term> compiler) {
        for (String name : names.split(",", -1)) {
            definitions.put(name, new Definition(fewest, most, compiler));
        }
    }
}
