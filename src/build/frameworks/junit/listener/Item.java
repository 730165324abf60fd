package grader_tests;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Arrays;

/** One test, and what came of it. */
final class Item {
    final String id;
    String name;
    String longName;
    String file;
    String title;
    Double weight;
    Boolean hidden;
    /** It stands for tests that are made only as it runs. */
    boolean isGroup;

    String outcome;
    String message;
    String trace;
    String output;
    long milliseconds;

    Item(String id) {
        this.id = id;
    }

    void name(String className, String name) {
        this.name = name;
        longName = className.substring(className.lastIndexOf('.') + 1).replace('$', '.') + "." + name;
    }

    boolean isIn(String group) {
        return id.equals(group) || id.startsWith(group + "/");
    }

    /** The first failure stands. */
    void fail(Throwable thrown) {
        if (outcome == null || outcome.equals("passed")) {
            outcome = Failures.outcome(thrown);
            message = Failures.message(thrown);
            trace = Failures.trace(thrown);
        }
    }

    void skip(String reason) {
        if (outcome == null) {
            outcome = "skipped";
            message = reason;
        }
    }

    /** Courses each have their own copy of Gradescope's annotation, so it is known by its name. */
    void read(Iterable<Annotation> annotations) {
        for (Annotation annotation : annotations) {
            if (!annotation.annotationType().getSimpleName().equals("GradedTest")) {
                continue;
            }
            for (Method member : annotation.annotationType().getDeclaredMethods()) {
                try {
                    member.setAccessible(true);
                    take(member.getName(), member.invoke(annotation), member.getDefaultValue());
                } catch (ReflectiveOperationException cause) {
                    throw new IllegalStateException(cause);
                }
            }
        }
    }

    private void take(String key, Object value, Object usual) {
        if (Arrays.asList("max_score", "maxScore", "points").contains(key) && value instanceof Number) {
            weight = Double.valueOf(value.toString());
        } else if (key.equals("visibility")) {
            hidden = !value.toString().equalsIgnoreCase("visible") && !value.toString().isEmpty();
        } else if (key.equals("name") && !value.equals(usual)) {
            title = value.toString();
        }
    }
}
