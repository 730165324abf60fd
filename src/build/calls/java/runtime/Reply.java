package grader_call;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.BaseStream;

/** What came of a call, in the grader's notation. */
final class Reply {
    private static final int MOST_BYTES = 8 << 20;
    private static final int MOST_LEVELS = 200;
    private static final int MOST_BYTES_OF_DESCRIPTION = 200;
    private static final int MOST_BYTES_OF_MESSAGE = 4000;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    private Reply(String word) {
        bytes.write('[');
        text('s', word);
    }

    static Reply returned(Object value) throws Refusal, IllegalAccessException {
        Reply reply = new Reply("returned");
        reply.value(value, 0);
        reply.require(0);
        return reply;
    }

    static Reply refused(Refusal refusal) {
        Reply reply = new Reply(refusal.word);
        if (refusal.getMessage() != null) {
            reply.text('s', refusal.getMessage());
        }
        return reply;
    }

    static Reply raised(String word, Throwable thrown, String trace) {
        Reply reply = new Reply(word);
        reply.bytes.write('[');
        for (Class<?> type = thrown.getClass(); type != Object.class; type = type.getSuperclass()) {
            if (!type.isAnonymousClass()) {
                reply.text('s', type.getSimpleName());
            }
        }
        reply.bytes.write(']');
        reply.text('s', message(thrown), MOST_BYTES_OF_MESSAGE);
        reply.text('s', trace);
        return reply;
    }

    private static String message(Throwable thrown) {
        try {
            String message = thrown.getMessage();
            return message == null ? "" : message;
        } catch (RuntimeException | StackOverflowError inOwnGetMessage) {
            return "";
        }
    }

    void writeTo(OutputStream file) throws IOException {
        bytes.write(']');
        bytes.writeTo(file);
    }

    /** The commonest types come first, since each test loads a class. */
    private void value(Object value, int level) throws Refusal, IllegalAccessException {
        require(level > MOST_LEVELS ? MOST_BYTES : 0);
        if (value == null) {
            bytes.write('n');
        } else if (value instanceof Boolean) {
            bytes.write((Boolean) value ? 't' : 'f');
        } else if (value instanceof CharSequence || value instanceof Character) {
            string(value.toString());
        } else if (value instanceof Number && Scalars.cost(value.getClass()) >= 0) {
            number((Number) value);
        } else if (value.getClass().isArray()) {
            bytes.write('[');
            for (int index = 0; index < Array.getLength(value); index++) {
                value(Array.get(value, index), level + 1);
            }
            bytes.write(']');
        } else if (value instanceof Collection) {
            items(value instanceof Set ? "<>" : "[]", ((Collection<?>) value).iterator(), level);
        } else if (value instanceof Map) {
            bytes.write('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                value(entry.getKey(), level + 1);
                value(entry.getValue(), level + 1);
            }
            bytes.write('}');
        } else {
            rareValue(value, level);
        }
    }

    private void rareValue(Object value, int level) throws Refusal, IllegalAccessException {
        Class<?> type = value.getClass();
        if (value instanceof Enum) {
            string(((Enum<?>) value).name());
        } else if (value instanceof Optional) {
            value(((Optional<?>) value).orElse(null), level + 1);
        } else if (value instanceof OptionalInt) {
            value(((OptionalInt) value).isPresent() ? ((OptionalInt) value).getAsInt() : null, level);
        } else if (value instanceof OptionalLong) {
            value(((OptionalLong) value).isPresent() ? ((OptionalLong) value).getAsLong() : null, level);
        } else if (value instanceof OptionalDouble) {
            value(((OptionalDouble) value).isPresent() ? ((OptionalDouble) value).getAsDouble() : null, level);
        } else if (value instanceof Map.Entry) {
            bytes.write('(');
            value(((Map.Entry<?, ?>) value).getKey(), level + 1);
            value(((Map.Entry<?, ?>) value).getValue(), level + 1);
            bytes.write(')');
        } else if (Records.isRecord(type) && !Classes.isJavas(type)) {
            bytes.write('(');
            for (Field field : Records.fields(type)) {
                value(field.get(value), level + 1);
            }
            bytes.write(')');
        } else if (value instanceof Iterator) {
            items("[]", (Iterator<?>) value, level);
        } else if (value instanceof Iterable && (type.isAnonymousClass() || type.isSynthetic())) {
            items("[]", ((Iterable<?>) value).iterator(), level);
        } else if (value instanceof BaseStream) {
            items("[]", ((BaseStream<?, ?>) value).iterator(), level);
        } else {
            text('o', Records.describe(value), MOST_BYTES_OF_DESCRIPTION);
        }
    }

    private void items(String brackets, Iterator<?> items, int level) throws Refusal, IllegalAccessException {
        bytes.write(brackets.charAt(0));
        while (items.hasNext()) {
            value(items.next(), level + 1);
        }
        bytes.write(brackets.charAt(1));
    }

    private void number(Number number) throws Refusal {
        if (number instanceof Double || number instanceof Float) {
            String digits = number.toString().replace("Infinity", "inf").replace("NaN", "nan").replace('E', 'e');
            ascii((number instanceof Float ? "g" : "d") + digits + ";");
        } else if (!number.getClass().getName().startsWith("java.math.")) {
            ascii("i" + number + ";");
        } else if (number instanceof BigInteger) {
            // Finding the digits of a huge number takes minutes. Each holds less than 10/3 bits.
            require(((BigInteger) number).bitLength() / 10L * 3);
            ascii("i" + number + ";");
        } else {
            BigDecimal decimal = ((BigDecimal) number).stripTrailingZeros();
            require(-(long) decimal.scale());
            number(decimal.scale() <= 0 ? (Number) decimal.toBigInteger() : (Number) decimal.doubleValue());
        }
    }

    private void string(String text) throws Refusal {
        require(text.length());
        // Half of a surrogate pair would be written as a question mark, which it is not.
        if (new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).equals(text)) {
            text('s', text);
        } else {
            text('o', "a String with a broken character: " + text, MOST_BYTES_OF_DESCRIPTION);
        }
    }

    private void text(char tag, String text) {
        text(tag, text, Integer.MAX_VALUE);
    }

    private void text(char tag, String text, int mostBytes) {
        byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
        int length = Math.min(encoded.length, mostBytes);
        while (length < encoded.length && (encoded[length] & 0xC0) == 0x80) {
            length--;
        }
        ascii(tag + Integer.toString(length) + ":");
        bytes.write(encoded, 0, length);
    }

    private void ascii(String text) {
        bytes.write(text.getBytes(StandardCharsets.UTF_8), 0, text.length());
    }

    private void require(long room) throws Refusal {
        if (bytes.size() + room > MOST_BYTES) {
            throw new Refusal("too-large", null);
        }
    }
}
