package io.headwater.loaders;

import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Origin;
import io.headwater.schematypes.TableSchema;
import io.headwater.wire.SharedTopics;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TransactionsTest {
    private static final TableSchema TABLE = TableSchema.of("t", 1, Column.of("id", ColumnType.BIGINT));

    @Test
    void theTargetMayCommitOnlyWhereTheSourceDidAndAPartNeverHoldsAWholeTransaction() {
        Random random = new Random(1);
        Transactions transactions = new Transactions();
        List<Transactions.Rows> taken = new ArrayList<>();
        Set<Long> ends = new HashSet<>(Set.of(0L));
        List<Long> rows = new ArrayList<>();
        long offset = 0;
        for (int transaction = 0; transaction < 2000; transaction++) {
            Origin origin = new Origin("s", "x" + transaction, null, null, null, null);
            for (int left = 1 + random.nextInt(random.nextInt(20) == 0 ? 200 : 4); left > 0; left--) {
                Change change = new Change(ChangeType.INSERT, TABLE, new Object[] {offset}, null, origin, null);
                rows.add(offset);
                transactions.add(new Transactions.Item(change, offset++, null), 100_000);
                if (random.nextInt(10) == 0) {
                    transactions.reached(offset);
                }
                if (random.nextInt(30) == 0) {
                    drain(transactions, taken);
                }
            }
            transactions.add(new Transactions.Item(SharedTopics.commitMark(origin), offset++, null), 10);
            ends.add(offset);
        }
        drain(transactions, taken);

        assertThat(taken.stream().flatMap(part -> part.items.stream()).map(Transactions.Item::offset))
                .containsExactlyElementsOf(rows);
        assertThat(taken)
                .filteredOn(part -> part.last)
                .hasSizeLessThan(1000)
                .allMatch(part -> ends.contains(part.next));
        assertThat(taken)
                .filteredOn(part -> !part.last)
                .isNotEmpty()
                .allMatch(part -> part.items.stream()
                                .map(item -> item.change().origin().transaction())
                                .distinct()
                                .count()
                        == 1);
        assertThat(taken).allMatch(part -> part.items.size() < 90);
        assertThat(transactions.weight()).isZero();
    }

    private static void drain(Transactions transactions, List<Transactions.Rows> into) {
        for (Transactions.Work work = transactions.take(); work != null; work = transactions.take()) {
            into.add((Transactions.Rows) work);
        }
    }
}
