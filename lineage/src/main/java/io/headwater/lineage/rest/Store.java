package io.headwater.lineage.rest;

import io.headwater.lineage.fold.Intake;
import java.util.List;

/** Where the routes put events. */
@FunctionalInterface
public interface Store {
    /** Returns once the entries are safe and visible, or throws an {@link io.javalin.http.HttpResponseException}. */
    void store(List<Intake.Entry> entries) throws InterruptedException;
}
