package grader_tests;

import java.net.URL;

/** Puts what a test threw into words. */
final class Failures {
    private static final int MOST_FRAMES = 12;
    private static final int MOST_CAUSES = 4;

    private Failures() {}

    static String outcome(Throwable thrown) {
        return thrown instanceof AssertionError ? "failed" : "error";
    }

    static String message(Throwable thrown) {
        try {
            String own = thrown.getMessage();
            if (thrown instanceof AssertionError) {
                return own == null || own.isEmpty() ? "An assertion failed." : own;
            }
            return withCauses(thrown);
        } catch (Throwable another) {
            // The exception's methods may be the student's.
            return thrown.getClass().getName();
        }
    }

    static String withCauses(Throwable thrown) {
        StringBuilder text = new StringBuilder(thrown.toString());
        for (int count = 0; count < MOST_CAUSES && (thrown = thrown.getCause()) != null; count++) {
            text.append("\nCaused by: ").append(thrown);
        }
        return text.toString();
    }

    /** The frames in the student's and the tests' files, of the innermost cause that has any. */
    static String trace(Throwable thrown) {
        String trace = "";
        try {
            for (int count = 0; count <= MOST_CAUSES && thrown != null; count++, thrown = thrown.getCause()) {
                String frames = frames(thrown.getStackTrace());
                trace = frames.isEmpty() ? trace : frames;
            }
        } catch (Throwable another) {
            return trace;
        }
        return trace;
    }

    private static String frames(StackTraceElement[] stack) {
        StringBuilder text = new StringBuilder();
        StackTraceElement last = null;
        int count = 0;
        for (StackTraceElement frame : stack) {
            if (count < MOST_FRAMES && !frame.equals(last) && isFromSource(frame.getClassName())) {
                text.append("at ").append(frame.getClassName()).append('.').append(frame.getMethodName());
                text.append('(').append(frame.getFileName()).append(':').append(frame.getLineNumber()).append(")\n");
                count++;
            }
            last = frame;
        }
        return text.toString();
    }

    /** All other classes are in jars, or are Java's own. */
    private static boolean isFromSource(String name) {
        if (name.startsWith("grader_tests.") || name.startsWith("org.junit.") || name.startsWith("java.")) {
            return false;
        }
        URL place = ClassLoader.getSystemResource(name.replace('.', '/') + ".class");
        return place != null && place.getProtocol().equals("file");
    }
}
