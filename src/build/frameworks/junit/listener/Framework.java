package grader_tests;

import java.util.Map;

/** One version of JUnit. */
interface Framework {
    /** Runs its kind of test in these classes, each of which is given with its file. */
    void run(Map<Class<?>, String> classes, Progress progress);

    /** Whether the usual assertions still fail. */
    boolean assertionsFail();

    /** Whether a whole test that must fail does. */
    boolean failsOurTest();
}
