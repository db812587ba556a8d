package io.headwater.producers.mysql;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonBinary;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonFormatter;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonStringFormatter;
import com.github.shyiko.mysql.binlog.event.deserialization.json.ValueType;
import io.headwater.schematypes.HeadwaterException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Base64;
import java.util.BitSet;
import java.util.HexFormat;

/** Prints MySQL's binary JSON just as the server does, so that the log and a query give the same text. */
final class JsonText extends JsonStringFormatter {
    private static final int PLAIN_DIGITS = 15;
    private static final int FRACTION_BITS = 24;

    private final boolean modern;
    private final StringBuilder out = new StringBuilder();

    private JsonText(boolean modern) {
        this.modern = modern;
    }

    /** From MySQL 8 on, a double that is a whole number ends in ".0". */
    static String of(byte[] document, boolean modern) {
        if (document.length == 0) {
            return "null";
        }
        JsonText text = new JsonText(modern);
        try {
            new Document(new Utf8Input(document)).parse(text);
        } catch (IOException e) {
            throw new HeadwaterException("Cannot read a JSON value of the binlog: " + e.getMessage() + ".", e);
        }
        return text.out.toString();
    }

    @Override
    public void beginObject(int size) {
        out.append('{');
    }

    @Override
    public void endObject() {
        out.append('}');
    }

    @Override
    public void beginArray(int size) {
        out.append('[');
    }

    @Override
    public void endArray() {
        out.append(']');
    }

    @Override
    public void nextEntry() {
        out.append(", ");
    }

    @Override
    public void name(String name) {
        value(name);
        out.append(": ");
    }

    @Override
    public void value(int number) {
        out.append(number);
    }

    @Override
    public void value(long number) {
        out.append(number);
    }

    @Override
    public void value(BigInteger number) {
        out.append(number);
    }

    @Override
    public void value(BigDecimal number) {
        out.append(number.toPlainString());
    }

    @Override
    public void value(boolean truth) {
        out.append(truth);
    }

    @Override
    public void value(double value) {
        // Jackson gives the fewest digits that name the double, but never fewer than two.
        BigDecimal shortest = new BigDecimal(NumberOutput.toString(Math.abs(value), true));
        BigDecimal oneDigit = shortest.round(new MathContext(1));
        BigDecimal exact = (oneDigit.doubleValue() == Math.abs(value) ? oneDigit : shortest).stripTrailingZeros();
        int point = exact.precision() - exact.scale();
        out.append(Math.copySign(1, value) < 0 ? "-" : "");
        if (point > -PLAIN_DIGITS && (point <= PLAIN_DIGITS || exact.scale() > 0)) {
            out.append(exact.toPlainString()).append(modern && exact.scale() <= 0 ? ".0" : "");
        } else {
            out.append(new BigDecimal(exact.unscaledValue(), exact.precision() - 1) + "e" + (point - 1));
        }
    }

    @Override
    public void value(String text) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int escape = "\"\\\b\f\n\r\t".indexOf(c);
            if (escape >= 0) {
                out.append('\\').append("\"\\bfnrt".charAt(escape));
            } else if (c < ' ') {
                out.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                out.append(c);
            }
        }
        out.append('"');
    }

    @Override
    public void valueNull() {
        out.append("null");
    }

    @Override
    public void valueOpaque(ColumnType type, byte[] bytes) {
        value("base64:type" + type.getCode() + ":"
                + Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(bytes));
    }

    /** The library's reader, mended where it gives wrong values. */
    private static final class Document extends JsonBinary {
        private final Utf8Input in;
        private final BitSet inlined = new BitSet(0);
        private boolean large;
        private int start;

        Document(Utf8Input in) {
            super(in);
            this.in = in;
        }

        /** It garbles negative times, and would print all times in another way than the server. */
        @Override
        protected void parseTime(JsonFormatter text) throws IOException {
            long signed = readInt64();
            long packed = Math.abs(signed);
            text.value((signed < 0 ? "-" : "") + Times.clock(packed >> FRACTION_BITS, micros(packed), 6));
        }

        @Override
        protected void parseDate(JsonFormatter text) throws IOException {
            text.value(dateTime().substring(0, "0000-00-00".length()));
        }

        @Override
        protected void parseDatetime(JsonFormatter text) throws IOException {
            text.value(dateTime());
        }

        @Override
        protected void parseObject(boolean small, JsonFormatter text) throws IOException {
            enter(small);
            super.parseObject(small, text);
        }

        @Override
        protected void parseArray(boolean small, JsonFormatter text) throws IOException {
            enter(small);
            super.parseArray(small, text);
        }

        /**
         * A large container has its unsigned numbers of 32 bits in place of their offsets, and the library leaves those
         * out. So each is shown to it as a longer number, whose offset is that very place.
         */
        @Override
        protected ValueType readValueType() throws IOException {
            ValueType type = super.readValueType();
            if (!large || type != ValueType.UINT32) {
                return type;
            }
            inlined.set(in.getPosition());
            return ValueType.INT64;
        }

        @Override
        protected int readUnsignedIndex(int most, boolean small, String what) throws IOException {
            int at = in.getPosition();
            if (!inlined.get(at)) {
                return super.readUnsignedIndex(most, small, what);
            }
            in.fastSkip(Integer.BYTES);
            return at - start;
        }

        @Override
        protected long readInt64() throws IOException {
            return inlined.get(in.getPosition()) ? readUInt32() : super.readInt64();
        }

        /** The library's has a sign. */
        @Override
        protected long readUInt32() throws IOException {
            return in.readLong(Integer.BYTES);
        }

        private void enter(boolean small) {
            large = !small;
            start = in.getPosition();
        }

        private String dateTime() throws IOException {
            long packed = readInt64();
            return Times.text(packed >> FRACTION_BITS, micros(packed), 6);
        }

        private static int micros(long packed) {
            return (int) packed & ((1 << FRACTION_BITS) - 1);
        }
    }
}
