package io.headwater.producers.mysql;

import io.headwater.producers.Moment;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Applies the log's statements to the captured tables. Where it cannot tell what one did, a snapshot finds out. */
record Statements(Roster roster, Server server) {
    /** Whether a statement may give the tables that it names other columns. */
    static boolean redefines(Tokens in) {
        skipPrefix(in);
        return in.take("ALTER")
                || in.take("RENAME")
                || in.take("DROP", "TABLE")
                || in.take("CREATE", "OR", "REPLACE", "TABLE");
    }

    void apply(Tokens in, Moment moment) throws SQLException {
        skipPrefix(in);
        if (in.isAt("INSERT", "UPDATE", "DELETE", "REPLACE", "LOAD", "WITH", "REPAIR")) {
            mentioned(in).forEach(table -> table.distrust("the log has a statement in place of its rows"));
            in.mentions().forEach(name -> roster.childrenOf(name).forEach(Changes::cascadedTo));
        } else if (in.take("TRUNCATE")) {
            in.take("TABLE");
            with(in.table(), table -> table.truncate(moment));
        } else if (in.isAt("ALTER", "CREATE", "DROP", "RENAME", "GRANT")) {
            roster.outdate();
            mentioned(in).forEach(CapturedTable::unverify);
            in.mentions().forEach(name -> roster.childrenOf(name).forEach(CapturedTable::unverify));
            try {
                define(in, moment);
            } catch (Tokens.Unreadable | IllegalArgumentException e) {
                mentioned(in).forEach(table -> table.lose("it was altered in a way that only the catalog tells"));
            }
        }
    }

    private static void skipPrefix(Tokens in) {
        if (in.take("SET", "STATEMENT")) {
            in.seek("FOR");
        }
    }

    private void define(Tokens in, Moment moment) throws SQLException {
        if (in.take("ALTER")) {
            in.take("ONLINE");
            boolean ignore = in.take("IGNORE");
            if (in.take("TABLE")) {
                in.take("IF", "EXISTS");
                alter(in, ignore, moment);
            }
        } else if (in.take("RENAME", "TABLE") || in.take("RENAME", "TABLES")) {
            in.take("IF", "EXISTS");
            for (Tokens pair : in.items()) {
                replace(pair.table());
                pair.seek("TO");
                replace(pair.table());
            }
        } else if (in.take("DROP") || in.take("CREATE", "OR", "REPLACE")) {
            drop(in);
        } else if (in.take("CREATE", "TABLE")) {
            boolean optional = in.take("IF", "NOT", "EXISTS");
            with(in.table(), table -> {
                if (!optional || table.definition() == null) {
                    table.lose("it was created");
                }
            });
        }
    }

    private void drop(Tokens in) {
        if (in.take("TABLE") || in.take("TABLES")) {
            in.take("IF", "EXISTS");
            in.items().forEach(item -> replace(item.table()));
        } else if (in.take("DATABASE") || in.take("SCHEMA")) {
            in.take("IF", "EXISTS");
            String database = in.next();
            roster.named(null).forEach(table -> replace(new TableName(database, table.name.table())));
        }
    }

    private void alter(Tokens in, boolean ignore, Moment moment) throws SQLException {
        TableName name = in.table();
        Tokens rest = in.copy();
        while (!rest.isEmpty()) {
            // Another table may take this one's place or rows, or give its rows to a partition.
            if (rest.take("TABLE") || (rest.take("RENAME") && !rest.isAt("COLUMN", "INDEX", "KEY"))) {
                rest.take("TO");
                rest.take("AS");
                replace(rest.table());
            } else {
                rest.skip();
            }
        }
        CapturedTable table = roster.get(name);
        Definition before = table == null ? null : table.definition();
        if (table == null || before == null) {
            return;
        }
        Alteration alteration;
        Definition after;
        try {
            alteration = new Alteration(before, in);
            after = alteration.after().withUtf8As(server.variable("character_set_system"));
        } catch (HeadwaterException impossible) {
            throw new Tokens.Unreadable();
        }
        try {
            after = after.spelledAs(server.dialect().describe(server.connection(), table.name), before.schema());
        } catch (HeadwaterException gone) {
            // A later statement of the log tells what became of it.
        }
        table.change(after, ignore || alteration.rewrites() ? "altering it may have changed its rows" : null, moment);
    }

    private void replace(TableName name) {
        with(name, table -> table.lose("another table took its name"));
    }

    private void with(TableName name, Consumer<CapturedTable> action) {
        CapturedTable table = roster.get(name);
        if (table != null) {
            action.accept(table);
        }
    }

    private List<CapturedTable> mentioned(Tokens in) {
        return in.mentions().stream()
                .map(roster::get)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }
}
