package io.headwater.operations.alerts;

import java.time.Duration;
import java.util.List;

/**
 * One entry of the section {@code alerts}.
 *
 * @param name unique in its pipeline; what has been sent is remembered under it
 * @param when the condition as it was typed
 * @param lasting how long the condition must hold before the alert fires
 * @param services names or patterns, each of this pipeline or as {@code pipeline/service}
 */
public record Alert(
        String name,
        String when,
        Condition condition,
        Duration lasting,
        List<String> services,
        List<Channel> channels) {}
