package io.headwater.schematypes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class NamesTest {
    @Test
    void anyNameBecomesALegalOneAndComesBack() {
        String[] pieces = {"_", "x", "_x", "00", "5f", "9", "A", " ", "-", ".", "$", "\\", "ö", "😀"};
        Random random = new Random(3);
        for (int i = 0; i < 20_000; i++) {
            String name = random.ints(1 + random.nextInt(7), 0, pieces.length)
                    .mapToObj(p -> pieces[p])
                    .collect(Collectors.joining());
            assertThat(Names.avro(name)).matches("(?!__[^x])[A-Za-z_]\\w*");
            assertThat(Names.topicPart(name)).matches("[\\w-]+");
            assertThat(Names.decode(Names.avro(name))).isEqualTo(name);
            assertThat(Names.decode(Names.topicPart(name))).isEqualTo(name);
        }
    }

    @Test
    void anOrdinaryNameStaysAsItIs() {
        assertThat(Names.avro("tax_xml_2")).isEqualTo("tax_xml_2");
        assertThat(Names.topicPart("Order-Lines")).isEqualTo("Order-Lines");
    }
}
