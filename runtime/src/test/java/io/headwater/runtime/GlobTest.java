package io.headwater.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class GlobTest {
    private static final List<String> NAMES = List.of("a.order", "a.order_1", "a.Stock", "a.STOCK", "axorder_1", "aba");

    @Test
    void onlyAStarIsSpecial() {
        assertThat(new Glob("a.order_*").select(NAMES)).containsExactly("a.order_1");
        assertThat(new Glob("*r*_1").select(NAMES)).containsExactly("a.order_1", "axorder_1");
        assertThat(new Glob("ab*ba").select(NAMES)).isEmpty();
    }

    @Test
    void letterCaseMattersOnlyWhereItDecides() {
        assertThat(new Glob("A.ORDER").select(NAMES)).containsExactly("a.order");
        assertThat(new Glob("a.Stock").select(NAMES)).containsExactly("a.Stock");
        assertThatThrownBy(() -> new Glob("a.stock").select(NAMES)).hasMessageContaining("a.STOCK or a.Stock");
    }
}
