package io.headwater.producers.oracle;

import io.headwater.databases.oracle.RedoValues;
import io.headwater.producers.Moment;
import io.headwater.producers.Outbox;
import io.headwater.producers.SnapshotProgress;
import io.headwater.producers.TableSelection;
import io.headwater.producers.UnfitTables;
import io.headwater.producers.oracle.Catalog.Found;
import io.headwater.producers.oracle.Definition.Stamp;
import io.headwater.runtime.ServiceContext;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The captured tables, kept in step with the log's DDL and with the catalog, which shows what that leaves out. */
final class Roster {
    private final TableSelection selection;
    private final Server server;
    private final Catalog catalog;
    private final RedoValues values;
    private final Outbox outbox;
    private final ServiceContext context;
    private final @Nullable String defaultSchema;
    private final Map<TableName, CapturedTable> tables = new TreeMap<>();
    private final UnfitTables unfit;

    /** Tables that the catalog shows as altered, with the SCN by which the log has had its say. */
    private final Map<TableName, Long> altered = new HashMap<>();

    Roster(TableSelection selection, Server server, Outbox outbox, ServiceContext context) throws SQLException {
        this.selection = selection;
        this.server = server;
        this.catalog = new Catalog(server, selection);
        this.values = RedoValues.of(server.connection());
        this.outbox = outbox;
        this.context = context;
        this.unfit = new UnfitTables(context);
        this.defaultSchema = server.connection().getSchema();
    }

    /** Opens the selected tables. Returns the definitions of those that are new, or refuses one of them. */
    Map<TableName, Found> start() throws SQLException {
        Set<TableName> stored = outbox.storedTables();
        List<TableName> existing = new ArrayList<>(server.dialect().tables(server.connection()));
        existing.addAll(stored);
        Set<TableName> names = selection.require(existing, defaultSchema);
        Map<TableName, Found> fresh = new HashMap<>();
        for (TableName name : names) {
            if (!stored.contains(name)) {
                catalog.find(name).ifPresent(found -> fresh.put(name, found));
            }
        }
        stored.stream().filter(name -> !names.contains(name)).forEach(outbox::forget);
        open(names);
        return fresh;
    }

    @Nullable
    CapturedTable get(TableName name) {
        return tables.get(name);
    }

    List<CapturedTable> all() {
        return List.copyOf(tables.values());
    }

    /** All of them for no name. */
    List<CapturedTable> named(@Nullable String table) {
        return TableSelection.requested(table, tables.keySet(), defaultSchema).stream()
                .map(tables::get)
                .toList();
    }

    /** Whether the settings name a table, which need not exist. For any thread. */
    boolean selects(TableName name) {
        return !selection.select(List.of(name), defaultSchema).isEmpty();
    }

    Set<TableName> reread() {
        return tables.values().stream()
                .filter(CapturedTable::isReread)
                .map(table -> table.name)
                .collect(Collectors.toSet());
    }

    void requireAllFit() {
        unfit.requireNone();
    }

    /** Whether no table waits for its definition or its snapshot. */
    boolean isSettled() {
        return altered.isEmpty()
                && tables.values().stream().noneMatch(table -> table.isLost() || table.snapshot() != null);
    }

    void follow(LogEvent.Statement statement) throws SQLException {
        CapturedTable table = tables.get(statement.table());
        if (table == null || !table.follows(statement.moment().position())) {
            return;
        }
        Optional<String> change = Ddl.unloggedChange(statement.sql());
        if (change.isPresent()) {
            table.lose(change.get());
        } else if (Ddl.truncates(statement.sql())) {
            table.output.mark(ChangeType.TRUNCATE, table.output.schema(), statement.moment());
        } else {
            look(table, statement.moment());
        }
    }

    /** Finds tables that are new, replaced or altered. */
    void watch() throws SQLException {
        Map<TableName, Stamp> stamps = catalog.stamps(tables.keySet());
        long now = server.scn();
        for (CapturedTable table : tables.values()) {
            Definition known = table.definition();
            if (known != null && !known.stamp().equals(stamps.get(table.name))) {
                altered.putIfAbsent(table.name, now);
            }
        }
        Set<TableName> fresh = selection.select(server.dialect().tables(server.connection()), defaultSchema);
        fresh.removeAll(tables.keySet());
        unfit.retain(fresh);
        for (TableName name : fresh) {
            unfit.admit(name, () -> catalog.find(name).ifPresent(found -> open(List.of(name))));
        }
    }

    /** Defines the tables that need it, given how far the log has been read. For between transactions. */
    void mend(Moment now) throws SQLException {
        for (CapturedTable table : all()) {
            if (altered.getOrDefault(table.name, Long.MAX_VALUE) <= now.position() && !table.isLost()) {
                look(table, now);
            }
            if (table.isLost()) {
                altered.remove(table.name);
                catalog.find(table.name).ifPresentOrElse(found -> table.redefine(found, now), () -> forget(table));
            }
        }
    }

    private void look(CapturedTable table, Moment moment) throws SQLException {
        altered.remove(table.name);
        Definition known = Objects.requireNonNull(table.definition());
        Found found = catalog.find(table.name).orElse(null);
        if (found == null
                || found.definition().stamp().object() != known.stamp().object()) {
            table.lose("another table took its name");
            return;
        }
        List<String> numbered = found.definition().numbered();
        if (Collections.indexOfSubList(numbered, known.numbered()) != 0) {
            table.lose("its columns have changed");
            return;
        }
        Ddl.unloggedChange(table.output.schema(), found.schema())
                .ifPresentOrElse(table::lose, () -> table.adopt(found, moment));
    }

    private void forget(CapturedTable table) {
        context.log().warn("{} has been dropped or renamed. Its topic and its targets stay as they are.", table.name);
        tables.remove(table.name);
        outbox.forget(table.name);
    }

    private void open(Collection<TableName> names) {
        outbox.open(names)
                .forEach((name, output) ->
                        tables.put(name, new CapturedTable(name, output, new SnapshotProgress(context, name), values)));
    }
}
