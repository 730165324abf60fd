package grader_tests;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Writes events to descriptor 3, as one JSON object a line. */
final class Channel {
    /** Leaves room for a character that is cut in two. */
    static final int MOST_BYTES = 3996;

    private final OutputStream stream;

    Channel() throws IOException {
        File descriptor = new File("/dev/fd/3");
        // If it was not open at the start, it is now one of the JVM's own files.
        if (descriptor.isFile()) {
            throw new IOException("descriptor 3 is not a pipe");
        }
        stream = new FileOutputStream(descriptor, true);
    }

    /** The fields are names and values in turn. A null is left out. */
    void send(String event, Object... fields) {
        StringBuilder line = new StringBuilder("{\"event\":\"" + event + "\"");
        for (int at = 0; at < fields.length; at += 2) {
            Object value = fields[at + 1];
            if (value != null) {
                line.append(",\"").append(fields[at]).append("\":");
                line.append(value instanceof String ? quoted((String) value) : value);
            }
        }
        try {
            stream.write(line.append("}\n").toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    private static String quoted(String text) {
        byte[] bytes = text.substring(0, Math.min(text.length(), MOST_BYTES)).getBytes(StandardCharsets.UTF_8);
        String start = new String(bytes, 0, Math.min(bytes.length, MOST_BYTES), StandardCharsets.UTF_8);
        StringBuilder json = new StringBuilder("\"");
        for (char symbol : start.toCharArray()) {
            if (symbol < ' ' || symbol == '"' || symbol == '\\') {
                json.append("\\u").append(Integer.toHexString(0x10000 | symbol).substring(1));
            } else {
                json.append(symbol);
            }
        }
        return json.append('"').toString();
    }
}
