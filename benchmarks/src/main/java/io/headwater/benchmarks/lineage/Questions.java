package io.headwater.benchmarks.lineage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** One kind of question, about subjects that it picks. */
interface Questions {
    String path(Random random) throws IOException;

    /** The same subjects for every catalog. */
    default List<String> paths(int count) throws IOException {
        Random random = new Random(count);
        List<String> paths = new ArrayList<>();
        while (paths.size() < count) {
            paths.add(path(random));
        }
        return paths;
    }

    static String anyColumn(Random random) {
        return Estate.column(random.nextInt(Estate.COLUMNS));
    }
}
