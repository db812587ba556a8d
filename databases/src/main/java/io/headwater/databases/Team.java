package io.headwater.databases;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/**
 * The connections through which the instances of one service write. A frozen instance still answers TCP's keep-alive, so
 * the database would let it keep its locks, and the instance that has taken over would wait for as long.
 */
public interface Team {
    /** A member speaks to its server at least this often, if only to say that it is there. */
    Duration PULSE = Duration.ofSeconds(2);

    /**
     * A member that has been silent for so long counts as stalled. It is less than an instance's session in its consumer
     * group, so that where DDL commits by itself, an instance that wakes after another took over cannot run any.
     */
    Duration SILENCE = Duration.ofSeconds(8);

    /** For an engine that has no way to end a stalled member. */
    Team NONE = connection -> {};

    /** Makes a member of a connection that still commits each statement. */
    void enlist(Connection member) throws SQLException;

    /** Ends the stalled members that hold up others, unless the server does so itself. It is called regularly. */
    default void endStalled(Connection outsider) throws SQLException {}
}
