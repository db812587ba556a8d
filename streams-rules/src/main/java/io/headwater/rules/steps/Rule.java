package io.headwater.rules.steps;

/** One step of a rule service, as the user wrote it. It is planned anew for each schema that it meets. */
public sealed interface Rule permits Assign, Check, Filter, Rename, Drop, Mask, Lookup, Route, JavaStep {
    /** What verdicts and messages call it. */
    String title();

    /** Changes the draft's columns, and adds what is to be done for each row. */
    void plan(Draft draft);
}
