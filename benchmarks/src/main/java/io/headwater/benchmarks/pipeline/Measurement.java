package io.headwater.benchmarks.pipeline;

import java.time.Duration;

record Measurement(Duration time, long peakBytes) {
    double seconds() {
        return time.toNanos() / 1e9;
    }
}
