package io.headwater.producers;

import io.headwater.runtime.ServiceContext;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The tables that have appeared and fit a pattern, but cannot be captured. One that has only just been created may still
 * be waiting for its key, so it does not stop the others.
 */
public final class UnfitTables {
    private final ServiceContext context;
    private final Map<TableName, String> reasons = new TreeMap<>();

    /** Throws a {@link HeadwaterException} if its table is unfit. */
    public interface Trial {
        void run() throws SQLException;
    }

    public UnfitTables(ServiceContext context) {
        this.context = context;
    }

    /** Whether a table passes its trial now. Each new reason why it does not is logged once. */
    public boolean admit(TableName table, Trial trial) throws SQLException {
        try {
            trial.run();
            reasons.remove(table);
            return true;
        } catch (HeadwaterException e) {
            String reason = String.valueOf(e.getMessage());
            if (!reason.equals(reasons.put(table, reason))) {
                context.log().warn("{} It will be captured once that is mended.", reason);
            }
            return false;
        }
    }

    /** Forgets all but these, since the others no longer exist. */
    public void retain(Set<TableName> tables) {
        reasons.keySet().retainAll(tables);
    }

    /** A producer has not caught up while there are any. */
    public void requireNone() {
        if (!reasons.isEmpty()) {
            throw new HeadwaterException(String.join("\n", reasons.values()));
        }
    }
}
