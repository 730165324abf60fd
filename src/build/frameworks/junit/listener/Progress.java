package grader_tests;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells the grader which test is running, and how each one ended.
 *
 * <p>JUnit runs a class's set-up and constructor before it says that a test has started, and the
 * class's clean-up after the last has ended. Both may run the student's code. So a test is said to
 * start as soon as it is next, and its end is held back until another starts.
 */
final class Progress {
    private final Channel channel;
    /** Null for all. */
    private final Set<String> wanted;
    /** The tests that have not ended, in the order in which they will run. */
    private final Map<String, Item> pending = new LinkedHashMap<>();
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private String current;
    private long startTime;
    private Item held;

    Progress(Channel channel, Set<String> wanted) throws IOException {
        this.channel = channel;
        this.wanted = wanted;
        System.setOut(new PrintStream(new Capture(), true, "UTF-8"));
        System.setErr(new PrintStream(new Capture(), true, "UTF-8"));
    }

    boolean wantsAll() {
        return wanted == null;
    }

    boolean wants(String id) {
        return wanted == null || wanted.contains(id);
    }

    /** The tests in a group that were asked for by name, and have not ended. */
    List<Item> askedFor(String group) {
        List<Item> items = new ArrayList<>();
        if (wanted != null) {
            for (String id : wanted) {
                Item item = new Item(id);
                if (item.isIn(group)) {
                    items.add(item);
                }
            }
        }
        return items;
    }

    void expect(Item item) {
        pending.put(item.id, item);
    }

    void forget(String id) {
        pending.remove(id);
    }

    /** Null unless the test is expected. */
    Item get(String id) {
        return pending.get(id);
    }

    List<Item> pendingIn(String group) {
        List<Item> items = new ArrayList<>();
        for (Item item : pending.values()) {
            if (item.isIn(group)) {
                items.add(item);
            }
        }
        return items;
    }

    boolean isInTest() {
        return current != null;
    }

    void startNextIn(String group) {
        for (Item item : pending.values()) {
            if (item.isIn(group)) {
                if (!item.isGroup) {
                    start(item);
                }
                return;
            }
        }
    }

    void start(Item item) {
        if (!item.id.equals(current)) {
            flush();
            current = item.id;
            channel.send("started", "id", item.id);
            startTime = System.nanoTime();
        }
    }

    /** It has passed, unless it was given another outcome. */
    void end(Item item, Framework framework) {
        start(item);
        item.outcome = item.outcome == null ? "passed" : item.outcome;
        item.milliseconds = (System.nanoTime() - startTime) / 1000000;
        item.output = new String(printed.toByteArray(), StandardCharsets.UTF_8);
        printed.reset();
        pending.remove(item.id);
        if (wanted != null) {
            wanted.remove(item.id);
        }
        held = item;
        if (!framework.assertionsFail()) {
            channel.send("forged");
        }
        // JUnit's own timeouts leave the code running, at the cost of later tests. The grader starts us again.
        if (wanted != null && !wanted.isEmpty() && !item.outcome.equals("passed") && hasBusyThread()) {
            flush();
            Runtime.getRuntime().halt(0);
        }
    }

    private static boolean hasBusyThread() {
        Thread[] threads = new Thread[Thread.activeCount() + 1];
        for (int count = Thread.enumerate(threads); count-- > 0; ) {
            if (threads[count] != Thread.currentThread() && threads[count].getState() == Thread.State.RUNNABLE) {
                return true;
            }
        }
        return false;
    }

    /** Ends the tests that a group did not get to. If there are none, its clean-up fails the last that ran. */
    void endAll(List<Item> items, Throwable thrown, Framework framework) {
        if (items.isEmpty() && thrown != null && held != null) {
            held.fail(thrown);
        }
        for (Item item : items) {
            item.fail(thrown != null ? thrown : new AssertionError("JUnit did not get to this test."));
            item.outcome = "error";
            end(item, framework);
        }
    }

    void skipAll(List<Item> items, String reason, Framework framework) {
        for (Item item : items) {
            item.skip(reason);
            end(item, framework);
        }
    }

    void flush() {
        if (held != null) {
            channel.send("ended", "id", held.id, "outcome", held.outcome, "name", held.name,
                    "long_name", held.longName, "file", held.file, "title", held.title,
                    "message", held.message, "trace", held.trace, "output", held.output,
                    "weight", held.weight, "hidden", held.hidden, "ms", held.milliseconds);
            held = null;
            current = null;
        }
    }

    private final class Capture extends OutputStream {
        @Override
        public void write(int oneByte) {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int length) {
            printed.write(bytes, start, Math.max(0, Math.min(length, Channel.MOST_BYTES - printed.size())));
        }
    }
}
