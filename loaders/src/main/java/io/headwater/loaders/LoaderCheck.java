package io.headwater.loaders;

import io.headwater.runtime.Checkup;
import io.headwater.runtime.Glob;
import io.headwater.runtime.Spelling;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.Step;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Says what a loader would do to its database, by the code that would do it. */
final class LoaderCheck {
    private final Target target;
    private final Connection connection;
    private final Checkup checkup;
    private final Map<TableName, String> topicOfTable = new HashMap<>();
    private final Set<String> schemasToCreateIn = new TreeSet<>();

    LoaderCheck(Target target, Connection connection, Checkup checkup) {
        this.target = target;
        this.connection = connection;
        this.checkup = checkup;
    }

    void run() throws SQLException {
        boolean hasLedger = target.ledger().exists(connection);
        if (!hasLedger) {
            checkup.wouldRun(target.ledger().createStatement());
            schemasToCreateIn.add(connection.getSchema());
        }
        Set<String> known = checkup.topics().keySet();
        for (Glob glob : target.settings().topics()) {
            if (glob.select(known).isEmpty()) {
                checkup.problem("No topic is called " + glob + ", and no service that passed its check would write one."
                        + Spelling.didYouMean(glob.toString(), known));
            }
        }
        for (String topic : target.settings().select(known)) {
            try {
                check(topic, Objects.requireNonNull(checkup.topics().get(topic)), hasLedger);
            } catch (HeadwaterException e) {
                checkup.problem(String.valueOf(e.getMessage()));
            }
        }
        for (String schema : schemasToCreateIn) {
            target.dialect()
                    .missingGrantToCreateIn(connection, schema)
                    .ifPresent(grant ->
                            checkup.problem("This user may not create tables in " + schema + ". Run: " + grant + ";"));
        }
    }

    private void check(String topic, TableSchema source, boolean hasLedger) throws SQLException {
        TableName name = target.design().name(topic, source.name(), source.engine());
        String other = topicOfTable.put(name, topic);
        if (other != null) {
            throw new HeadwaterException("Cannot load both " + other + " and " + topic + " into " + name
                    + ". Put {schema} or {topic} into the loader's setting table.");
        }
        TableSchema wanted = target.design().table(name, source);
        Optional<Ledger.Entry> entry = hasLedger ? target.entry(connection, topic) : Optional.empty();
        TableSchema current;
        if (entry.isPresent()) {
            current = entry.get().state().table();
            target.verify(connection, current);
        } else {
            Target.Beginning beginning = target.begin(connection, topic, wanted);
            beginning.statements().forEach(checkup::wouldRun);
            current = beginning.table();
            if (!beginning.statements().isEmpty()) {
                schemasToCreateIn.add(name.schema());
                return;
            }
        }
        List<Step> steps = Migrations.steps(current, wanted);
        for (Step step : steps) {
            checkup.wouldRun(target.dialect()
                    .alterTable(
                            connection,
                            name,
                            step instanceof Step.Retype retype ? new Step.Widen(retype.from(), retype.to()) : step));
        }
        if (steps.isEmpty()) {
            checkup.passed(name + " fits " + topic + ".");
        }
    }
}
