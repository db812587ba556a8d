package io.headwater.producers.oracle;

import java.util.List;

/**
 * What the catalog says of a table, besides its schema.
 *
 * @param numbered the names of its first columns, as far as their numbers in the log are beyond doubt
 * @param reread whether changed rows are read from the source, since the log lacks some of their values or their
 *     addresses, or may show two with one key
 */
record Definition(Stamp stamp, List<String> numbered, boolean reread) {
    /**
     * Differs after any DDL.
     *
     * @param object differs for another table of the same name
     */
    record Stamp(long object, String altered) {}
}
