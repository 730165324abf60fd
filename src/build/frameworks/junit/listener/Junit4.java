package grader_tests;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import junit.framework.TestCase;
import org.junit.Assert;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs tests of JUnit 4 and 3 with JUnit 4's own runners. An id is CLASS/METHOD. */
public final class Junit4 implements Framework {
    /** These only gather other classes, which are run anyway. */
    private static final List<String> GATHERERS = Arrays.asList("Suite", "Enclosed", "Categories", "JUnitPlatform");

    /** It must fail. */
    public static final class OurTest {
        @Test
        public void fails() {
            Assert.assertEquals("one", "other");
        }
    }

    @Override
    public boolean failsOurTest() {
        return new JUnitCore().run(OurTest.class).getFailureCount() > 0;
    }

    @Override
    public boolean assertionsFail() {
        try {
            Assert.assertEquals(1, 2);
            return false;
        } catch (AssertionError expected) {
            return true;
        }
    }

    @Override
    public void run(Map<Class<?>, String> classes, Progress progress) {
        for (Map.Entry<Class<?>, String> entry : classes.entrySet()) {
            if (hasTests(entry.getKey())) {
                new ClassRun(entry.getKey(), entry.getValue(), progress).run();
            }
        }
    }

    private static boolean hasTests(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers())) {
            return false;
        }
        RunWith runWith = type.getAnnotation(RunWith.class);
        if (runWith != null) {
            return !GATHERERS.contains(runWith.value().getSimpleName());
        }
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                boolean isOld = TestCase.class.isAssignableFrom(type) && method.getName().startsWith("test");
                if (isOld || method.isAnnotationPresent(Test.class)) {
                    // An inner class is for the runner of the class around it.
                    return !type.isMemberClass() || Modifier.isStatic(type.getModifiers());
                }
            }
        }
        return false;
    }

    private final class ClassRun extends RunListener {
        private final Class<?> type;
        private final String file;
        private final Progress progress;
        /** Parameters may give several tests one description. */
        private final Map<Description, List<Item>> items = new HashMap<>();
        private final Map<String, Integer> counts = new HashMap<>();
        /** What went wrong outside the tests that are wanted. */
        private Throwable problem;

        ClassRun(Class<?> type, String file, Progress progress) {
            this.type = type;
            this.file = file;
            this.progress = progress;
        }

        void run() {
            List<Item> asked = progress.askedFor(type.getName());
            if (!asked.isEmpty()) {
                // Making the runner computes the parameters.
                progress.start(asked.get(0));
            } else if (!progress.wantsAll()) {
                return;
            }
            Runner runner = Request.aClass(type).getRunner();
            list(runner.getDescription());
            if (keepWanted(runner)) {
                progress.startNextIn(type.getName());
                JUnitCore core = new JUnitCore();
                core.addListener(this);
                core.run(runner);
            }
            progress.endAll(progress.pendingIn(type.getName()), null, Junit4.this);
            asked = progress.askedFor(type.getName());
            if (!asked.isEmpty()) {
                progress.endAll(asked, problem, Junit4.this);
            }
        }

        private void list(Description description) {
            for (Description child : description.getChildren()) {
                list(child);
            }
            if (!description.isTest()) {
                return;
            }
            String shown = description.getMethodName() == null ? type.getSimpleName() : description.getMethodName();
            // The text in brackets may come of the student's `toString`, so a number takes its place.
            String method = shown.split("[\\[(\\r\\n]", 2)[0].trim();
            int count = counts.getOrDefault(method, 0);
            counts.put(method, count + 1);
            String name = method.equals(shown) && count == 0 ? method : method + "[" + count + "]";
            Item item = new Item(type.getName() + "/" + name);
            item.name(type.getName(), name);
            item.file = file;
            item.title = name.equals(shown) ? null : shown;
            item.read(description.getAnnotations());
            items.putIfAbsent(description, new ArrayList<Item>());
            items.get(description).add(item);
            if (progress.wants(item.id)) {
                progress.expect(item);
            }
        }

        private boolean keepWanted(Runner runner) {
            Filter filter = new Filter() {
                @Override
                public boolean shouldRun(Description description) {
                    return !pendingIn(description).isEmpty();
                }

                @Override
                public String describe() {
                    return "the tests that are left";
                }
            };
            try {
                filter.apply(runner);
                return true;
            } catch (NoTestsRemainException none) {
                return false;
            }
        }

        private List<Item> pendingIn(Description description) {
            List<Item> found = new ArrayList<>();
            for (Item item : items.getOrDefault(description, new ArrayList<Item>())) {
                if (progress.get(item.id) != null) {
                    found.add(item);
                }
            }
            for (Description child : description.getChildren()) {
                found.addAll(pendingIn(child));
            }
            return found;
        }

        /** Null for a group of tests. */
        private Item running(Description description) {
            List<Item> left = items.get(description);
            return left == null || left.isEmpty() ? null : left.get(0);
        }

        @Override
        public void testStarted(Description description) {
            Item item = running(description);
            if (item != null && progress.get(item.id) != null) {
                progress.start(item);
            }
        }

        @Override
        public void testFailure(Failure failure) {
            problem = failure.getException();
            Item item = running(failure.getDescription());
            if (item != null) {
                item.fail(problem);
            } else {
                progress.endAll(pendingIn(failure.getDescription()), problem, Junit4.this);
            }
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            Item item = running(failure.getDescription());
            if (item != null) {
                item.skip(failure.getMessage());
            } else {
                progress.skipAll(pendingIn(failure.getDescription()), failure.getMessage(), Junit4.this);
            }
        }

        @Override
        public void testIgnored(Description description) {
            Item item = running(description);
            if (item != null) {
                item.skip(null);
                testFinished(description);
            }
        }

        @Override
        public void testFinished(Description description) {
            Item item = running(description);
            if (item != null && items.get(description).remove(item) && progress.get(item.id) != null) {
                progress.end(item, Junit4.this);
                progress.startNextIn(type.getName());
            }
        }
    }
}
