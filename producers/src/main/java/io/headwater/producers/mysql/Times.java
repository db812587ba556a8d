package io.headwater.producers.mysql;

import io.headwater.producers.mysql.TableMap.Slot;
import io.headwater.schematypes.Special;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Locale;

/** Dates and times as the log packs them. One that the calendar lacks is special, and spelled as the server does. */
final class Times {
    private static final int[] MICROS_EACH = {0, 10_000, 100, 1};

    private Times() {}

    static Object date(ByteBuffer in) {
        int packed = (int) Bytes.little(in, 3);
        try {
            return LocalDate.of(packed >> 9, packed >> 5 & 15, packed & 31);
        } catch (DateTimeException e) {
            return new Special(
                    String.format(Locale.ROOT, "%04d-%02d-%02d", packed >> 9, packed >> 5 & 15, packed & 31));
        }
    }

    static Object dateTime(ByteBuffer in, Slot slot) {
        return dateTime(Bytes.big(in, 5) - (1L << 39), micros(in, slot.width() - 5), slot.scale());
    }

    static Object timestamp(ByteBuffer in, Slot slot) {
        return timestamp(Bytes.big(in, 4), micros(in, slot.width() - 4), slot.scale());
    }

    /** The whole value, with its fraction, is one signed number. */
    static Duration time(ByteBuffer in, Slot slot) {
        long signed = Bytes.big(in, slot.width()) - (1L << (8 * slot.width() - 1));
        int fractionBytes = slot.width() - 3;
        long clock = Math.abs(signed) >> (8 * fractionBytes);
        long micros = (Math.abs(signed) & ((1L << (8 * fractionBytes)) - 1)) * MICROS_EACH[fractionBytes];
        Duration length =
                Duration.ofSeconds((clock >> 12) * 3600 + (clock >> 6 & 63) * 60 + (clock & 63), micros * 1000);
        return signed < 0 ? length.negated() : length;
    }

    /** The formats from before MySQL 5.6.4 stay with a table until it is rebuilt. They have decimal digits. */
    static Object oldDateTime(ByteBuffer in) {
        long digits = in.getLong();
        long month = digits / 10_000_000_000L * 13 + digits / 100_000_000 % 100;
        long day = month << 5 | digits / 1_000_000 % 100;
        return dateTime(day << 17 | digits / 10_000 % 100 << 12 | digits / 100 % 100 << 6 | digits % 100, 0, 0);
    }

    static Object oldTimestamp(ByteBuffer in) {
        return timestamp(Bytes.little(in, 4), 0, 0);
    }

    static Duration oldTime(ByteBuffer in) {
        long digits = Bytes.little(in, 3) << 40 >> 40;
        return Duration.ofSeconds(digits / 10_000 * 3600 + digits / 100 % 100 * 60 + digits % 100);
    }

    /** A packed date and time as the server prints it. */
    static String text(long packed, int micros, int digits) {
        long month = packed >> 22;
        return String.format(Locale.ROOT, "%04d-%02d-%02d ", month / 13, month % 13, packed >> 17 & 31)
                + clock(packed & 0x1ffff, micros, digits);
    }

    /** A packed time as the server prints it. */
    static String clock(long packed, int micros, int digits) {
        String text =
                String.format(Locale.ROOT, "%02d:%02d:%02d.%06d", packed >> 12, packed >> 6 & 63, packed & 63, micros);
        return text.substring(0, text.length() - (digits == 0 ? 7 : 6 - digits));
    }

    private static Object dateTime(long packed, int micros, int digits) {
        int month = (int) (packed >> 22);
        int rest = (int) packed;
        try {
            return LocalDateTime.of(
                    month / 13, month % 13, rest >> 17 & 31, rest >> 12 & 31, rest >> 6 & 63, rest & 63, micros * 1000);
        } catch (DateTimeException e) {
            return new Special(text(packed, micros, digits));
        }
    }

    private static Object timestamp(long seconds, int micros, int digits) {
        return seconds == 0 && micros == 0
                ? new Special(text(0, 0, digits))
                : Instant.ofEpochSecond(seconds, micros * 1000L);
    }

    private static int micros(ByteBuffer in, int bytes) {
        return (int) Bytes.big(in, bytes) * MICROS_EACH[bytes];
    }
}
