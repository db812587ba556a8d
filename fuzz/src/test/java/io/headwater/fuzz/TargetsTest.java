package io.headwater.fuzz;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each target on its seeds, and on seeded changes to them. */
class TargetsTest {
    private static final int CHANGED_INPUTS = 1_000;
    private static final byte[] EDGES = {0, 1, 0x7f, -128, -1, '"', '9', '(', '\n'};

    static Set<String> names() {
        return Targets.ALL.keySet();
    }

    @ParameterizedTest
    @MethodSource("names")
    void aDecoderReadsOrRefuses(String name) throws Exception {
        Target target = Targets.ALL.get(name).get();
        List<byte[]> seeds = target.seeds();
        Random random = new Random(name.hashCode());
        for (int i = 0; i < seeds.size() + CHANGED_INPUTS; i++) {
            byte[] input = i < seeds.size() ? seeds.get(i) : changed(seeds.get(i % seeds.size()), random);
            try {
                target.take(input);
            } catch (Exception | Error e) {
                throw new AssertionError(name + " on " + HexFormat.of().formatHex(input), e);
            }
        }
    }

    private static byte[] changed(byte[] seed, Random random) {
        byte[] input =
                Arrays.copyOf(seed, 1 + (random.nextInt(8) == 0 ? random.nextInt(seed.length) : seed.length - 1));
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            input[random.nextInt(input.length)] = switch (random.nextInt(3)) {
                case 0 -> EDGES[random.nextInt(EDGES.length)];
                case 1 -> seed[random.nextInt(seed.length)];
                default -> (byte) random.nextInt();
            };
        }
        return input;
    }
}
