package io.headwater.broker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/**
 * The embedded broker's folder: Kafka's own log directory in {@code kafka}, whose files carry their versions, and beside
 * it the address of the broker that runs on it. Kafka refuses a log directory that holds anything else.
 */
record DataFolder(Path path) {
    Path logs() {
        return path.toAbsolutePath().resolve("kafka");
    }

    void announce(String address) throws IOException {
        Files.writeString(addressFile(), address);
    }

    /** Kafka locks this file for as long as it runs, and a killed process lets go of it. */
    Optional<String> runningAddress() {
        Path lock = logs().resolve(".lock");
        if (!Files.exists(lock) || !Files.exists(addressFile())) {
            return Optional.empty();
        }
        try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.WRITE)) {
            return channel.tryLock() == null ? Optional.of(Files.readString(addressFile())) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot look into " + path + ": " + e, e);
        }
    }

    private Path addressFile() {
        return path.resolve("address");
    }
}
