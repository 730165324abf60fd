package grader_call;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * Standard streams that are empty and silent until the call begins. The same objects serve both
 * before and after, since a static field may keep one.
 */
final class Console {
    private final Input input = new Input(System.in);
    private final Output output = new Output(System.out);
    private final Output errors = new Output(System.err);

    Console() throws IOException {
        System.setIn(input);
        System.setOut(new PrintStream(output, false, "UTF-8"));
        System.setErr(new PrintStream(errors, false, "UTF-8"));
    }

    void open() {
        flush();
        input.isOpen = true;
        output.isOpen = true;
        errors.isOpen = true;
    }

    void flush() {
        // The student may have put buffered streams in the place of ours.
        for (PrintStream stream : new PrintStream[] {System.out, System.err, output.real, errors.real}) {
            if (stream != null) {
                stream.flush();
            }
        }
    }

    private static final class Input extends InputStream {
        private final InputStream real;
        volatile boolean isOpen;

        Input(InputStream real) {
            this.real = real;
        }

        @Override
        public int read() throws IOException {
            return isOpen ? real.read() : -1;
        }

        @Override
        public int read(byte[] bytes, int start, int length) throws IOException {
            return isOpen ? real.read(bytes, start, length) : -1;
        }

        @Override
        public int available() throws IOException {
            return isOpen ? real.available() : 0;
        }

        @Override
        public void close() throws IOException {
            if (isOpen) {
                real.close();
            }
        }
    }

    private static final class Output extends OutputStream {
        final PrintStream real;
        volatile boolean isOpen;

        Output(PrintStream real) {
            this.real = real;
        }

        @Override
        public void write(int oneByte) {
            if (isOpen) {
                real.write(oneByte);
            }
        }

        @Override
        public void write(byte[] bytes, int start, int length) {
            if (isOpen) {
                real.write(bytes, start, length);
            }
        }

        @Override
        public void flush() {
            real.flush();
        }
    }
}
