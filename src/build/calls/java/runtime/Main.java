package grader_call;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

/**
 * Makes one call of a student's code, and writes what came of it.
 *
 * <p>This package has no lambda, stream or regular expression, since the first use of each costs
 * every case tens of milliseconds. It is written in Java 8.
 */
public final class Main {
    private final Classes classes;
    private final Console console;
    /** Set once the code that is judged begins. */
    private final boolean[] hasBegun = {false};
    private boolean isLoaded;

    private Main() throws IOException {
        classes = new Classes();
        console = new Console();
    }

    public static void main(String[] unused) throws IOException {
        File requestFile = new File(".grader-call");
        File replyFile = new File(".grader-reply").getAbsoluteFile();
        Items request = (Items) new Parser(read(requestFile)).value();
        requestFile.delete();

        Main main = new Main();
        Reply reply = main.answer(request.values);
        main.console.flush();
        try (OutputStream file = new FileOutputStream(replyFile)) {
            reply.writeTo(file);
        }
        Runtime.getRuntime().halt(0);
    }

    static byte[] read(File file) throws IOException {
        byte[] bytes = new byte[(int) file.length()];
        int done = 0;
        try (InputStream input = new FileInputStream(file)) {
            for (int count; (count = input.read(bytes, done, bytes.length - done)) > 0; ) {
                done += count;
            }
        }
        return Arrays.copyOf(bytes, done);
    }

    private Reply answer(List<Object> request) {
        try {
            String name = (String) request.get(1);
            boolean isCode = request.get(0).equals("code");
            return Reply.returned(isCode ? runCode(name) : call(name, (Items) request.get(2)));
        } catch (Refusal refusal) {
            return Reply.refused(refusal);
        } catch (InvocationTargetException wrapper) {
            return raised(wrapper.getCause());
        } catch (Throwable thrown) {
            // The student's code also runs as a class is loaded, and as a lazy result is read.
            if (hasBegun[0] || thrown instanceof Error) {
                return raised(thrown);
            }
            return Reply.refused(Refusal.unclear("The call could not be made: " + thrown + "."));
        }
    }

    private Object call(String name, Items arguments) throws Refusal, ReflectiveOperationException {
        Candidate chosen = Candidate.choose(classes, name, arguments.values);
        Object receiver = chosen.load();
        open();
        hasBegun[0] = true;
        return chosen.method.invoke(receiver, chosen.arguments);
    }

    private Object runCode(String id) throws ReflectiveOperationException {
        Class<?> code = classes.ofCode(id);
        for (String name : (String[]) code.getField("USED").get(null)) {
            classes.initialise(name);
        }
        Method run = code.getMethod("run", boolean[].class);
        open();
        return run.invoke(null, (Object) hasBegun);
    }

    private void open() {
        isLoaded = true;
        console.open();
    }

    private Reply raised(Throwable thrown) {
        String word = hasBegun[0] ? "raised" : isLoaded ? "setup-raised" : "load-failed";
        if (!isLoaded && thrown instanceof ExceptionInInitializerError && thrown.getCause() != null) {
            thrown = thrown.getCause();
        }
        return Reply.raised(word, thrown, classes.trace(thrown));
    }
}
