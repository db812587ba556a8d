package io.headwater.producers.mysql;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HexFormat;

/** Prints MySQL's binary JSON just as the server does, so that the log and a query give the same text. */
final class JsonText {
    private static final int PLAIN_DIGITS = 15;

    private final ByteBuffer in;
    private final boolean modern;
    private final StringBuilder out = new StringBuilder();

    private JsonText(ByteBuffer in, boolean modern) {
        this.in = in;
        this.modern = modern;
    }

    /** From MySQL 8 on, a double that is a whole number ends in ".0", and the line ends in base 64 are escaped. */
    static String of(byte[] document, boolean modern) {
        if (document.length == 0) {
            return "null";
        }
        JsonText text = new JsonText(Bytes.wrap(document), modern);
        text.value(text.in.get());
        return text.out.toString();
    }

    private void value(int type) {
        switch (type) {
            case 0, 1, 2, 3 -> container(type < 2, type % 2 == 0 ? 2 : 4);
            case 4 -> out.append(new String[] {"null", "true", "false"}[in.get()]);
            case 5 -> out.append(in.getShort());
            case 6 -> out.append(Bytes.little(in, 2));
            case 7 -> out.append(in.getInt());
            case 8 -> out.append(Bytes.little(in, 4));
            case 9 -> out.append(in.getLong());
            case 10 -> out.append(Long.toUnsignedString(in.getLong()));
            case 11 -> number(in.getDouble());
            case 12 -> string(Bytes.text(in, length()));
            default -> opaque(in.get() & 0xff, length());
        }
    }

    /** A count and a size, a table of keys, and a table of values, in which small ones stand in place of an offset. */
    private void container(boolean object, int width) {
        int start = in.position();
        int count = (int) Bytes.little(in, width);
        int keys = start + 2 * width;
        int values = keys + (object ? count * (width + 2) : 0);
        out.append(object ? '{' : '[');
        for (int i = 0; i < count; i++) {
            out.append(i == 0 ? "" : ", ");
            if (object) {
                int offset = (int) Bytes.little(in.position(keys + i * (width + 2)), width);
                int length = (int) Bytes.little(in, 2);
                string(Bytes.text(in.position(start + offset), length));
                out.append(": ");
            }
            int type = in.position(values + i * (width + 1)).get();
            if (type < 4 || type > (width == 2 ? 6 : 8)) {
                in.position(start + (int) Bytes.little(in, width));
            }
            value(type);
        }
        out.append(object ? '}' : ']');
    }

    private void opaque(int type, int length) {
        switch (type) {
            case 246 -> {
                int precision = in.get();
                out.append(Decimals.read(in, precision, in.get()).toPlainString());
            }
            case 7, 10, 11, 12 -> {
                long signed = in.getLong();
                long packed = Math.abs(signed) >> 24;
                int micros = (int) (Math.abs(signed) & 0xffffff);
                String text = type == 11 ? Times.clock(packed, micros, 6) : Times.text(packed, micros, 6);
                string((signed < 0 ? "-" : "") + (type == 10 ? text.substring(0, 10) : text));
            }
            default -> {
                String lines = Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(Bytes.take(in, length));
                out.append("\"base64:type" + type + ":" + (modern ? lines.replace("\n", "\\n") : lines) + '"');
            }
        }
    }

    private void number(double value) {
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

    private void string(String text) {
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

    private int length() {
        int length = 0;
        int shift = 0;
        byte part;
        do {
            part = in.get();
            length |= (part & 0x7f) << shift;
            shift += 7;
        } while (part < 0);
        return length;
    }
}
