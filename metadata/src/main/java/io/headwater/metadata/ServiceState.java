package io.headwater.metadata;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What an instance says it is doing. One that says nothing any more is down; see {@link InstanceStatus#liveAt}. */
public enum ServiceState {
    STARTING,
    RUNNING,
    /** Ready, while another instance does the work. */
    STANDBY,
    PAUSED,
    FAILED,
    STOPPED;

    /** The name in lower case, as the status topic spells it. */
    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
