package grader_tests;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs the instructor's tests under JUnit, and reports each one. It is written in Java 8. */
public final class Main {
    private Main() {}

    public static void main(String[] unused) throws IOException {
        PrintStream errors = System.err;
        Channel channel = new Channel();
        Progress progress = new Progress(channel, wanted());
        try {
            List<Framework> frameworks = frameworks();
            Map<Class<?>, String> classes = classes();
            // This also loads the framework, which the first test should not pay for.
            check(frameworks, channel);
            channel.send("ready");
            for (Framework framework : frameworks) {
                framework.run(classes, progress);
            }
            progress.flush();
            check(frameworks, channel);
            channel.send("done");
        } catch (Throwable thrown) {
            // JUnit 5 lets a test's OutOfMemoryError through.
            if (thrown instanceof OutOfMemoryError && progress.isInTest()) {
                errors.println(thrown);
                Runtime.getRuntime().halt(1);
            }
            channel.send("fault", "message", "JUnit failed: " + Failures.withCauses(thrown));
        }
        Runtime.getRuntime().halt(0);
    }

    private static void check(List<Framework> frameworks, Channel channel) {
        for (Framework framework : frameworks) {
            if (!framework.failsOurTest()) {
                channel.send("forged");
            }
        }
    }

    /** The ids of the tests to run, or null for all. */
    private static Set<String> wanted() throws IOException {
        File list = new File(".grader-tests");
        if (!list.exists()) {
            return null;
        }
        Set<String> ids = new LinkedHashSet<>(Files.readAllLines(list.toPath()));
        list.delete();
        return ids;
    }

    private static List<Framework> frameworks() throws ReflectiveOperationException {
        List<Framework> frameworks = new ArrayList<>();
        for (String name : new String[] {"Junit5", "Junit4"}) {
            // Each is compiled only if the tests use it.
            if (Main.class.getResource(name + ".class") != null) {
                Class<?> framework = Class.forName("grader_tests." + name);
                frameworks.add((Framework) framework.getDeclaredConstructor().newInstance());
            }
        }
        return frameworks;
    }

    /** The classes of the test files, each with its file. None is initialised. */
    private static Map<Class<?>, String> classes() throws IOException, ClassNotFoundException {
        Map<Class<?>, String> classes = new LinkedHashMap<>();
        try (BufferedReader list = new BufferedReader(
                new InputStreamReader(Main.class.getResourceAsStream("classes"), StandardCharsets.UTF_8))) {
            for (String line; (line = list.readLine()) != null; ) {
                String[] parts = line.split(" ", 2);
                Class<?> found = Class.forName(parts[0], false, Main.class.getClassLoader());
                if (found.getCanonicalName() != null) {
                    classes.put(found, parts[1]);
                }
            }
        }
        return classes;
    }
}
