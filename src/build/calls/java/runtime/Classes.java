package grader_call;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The classes of the program, as the build listed them. */
final class Classes {
    private static final String LIST = "grader_call/classes";
    private static final String CODE = "GraderCall_";
    private static final int MOST_FRAMES = 20;

    /** The path of each class's source, by the class's name. It is empty unless it is the student's. */
    private final Map<String, String> paths = new LinkedHashMap<>();

    Classes() throws IOException {
        List<Object> words = ((Items) new Parser(Main.read(findList())).value()).values;
        for (int index = 0; index < words.size(); index += 2) {
            paths.put((String) words.get(index), (String) words.get(index + 1));
        }
    }

    /** Asking the class loader for a resource would take longer than all the rest of a call. */
    private static File findList() throws IOException {
        for (String folder : System.getProperty("java.class.path").split(File.pathSeparator)) {
            File list = new File(folder, LIST);
            if (list.isFile()) {
                return list;
            }
        }
        throw new FileNotFoundException(LIST);
    }

    /** The student's classes that have names, none of them initialised. */
    List<Class<?>> own() throws ClassNotFoundException {
        List<Class<?>> own = new ArrayList<>();
        for (String name : paths.keySet()) {
            if (isOwn(name) && !isLocal(name)) {
                own.add(Class.forName(name, false, Classes.class.getClassLoader()));
            }
        }
        return own;
    }

    Class<?> ofCode(String id) throws ClassNotFoundException {
        for (String name : paths.keySet()) {
            if (name.endsWith(CODE + id)) {
                return Class.forName(name);
            }
        }
        throw new ClassNotFoundException(CODE + id);
    }

    /** The name has no package, since the build may have moved the class. */
    void initialise(String shortName) throws ClassNotFoundException {
        for (String name : paths.keySet()) {
            if (withoutPackage(name).equals(shortName)) {
                Class.forName(name);
            }
        }
    }

    String trace(Throwable thrown) {
        StringBuilder trace = new StringBuilder();
        int count = 0;
        String last = "";
        for (StackTraceElement frame : thrown.getStackTrace()) {
            String name = frame.getClassName();
            if (!isOwn(name)) {
                continue;
            }
            String method = withoutPackage(name) + "." + frame.getMethodName();
            String line = "at " + method + "(" + paths.get(name) + ":" + frame.getLineNumber() + ")\n";
            // A recursion would fill the trace with one line.
            if (!line.equals(last) && count++ < MOST_FRAMES) {
                trace.append(line);
            }
            last = line;
        }
        return trace.toString().trim();
    }

    static boolean isJavas(Class<?> type) {
        return type.getName().startsWith("java.") || type.getClassLoader() == null;
    }

    private boolean isOwn(String name) {
        return !paths.getOrDefault(name, "").isEmpty();
    }

    private static String withoutPackage(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }

    /** The compiler numbers the classes that are declared inside a method. */
    private static boolean isLocal(String name) {
        for (int index = 1; index < name.length(); index++) {
            if (name.charAt(index - 1) == '$' && Character.isDigit(name.charAt(index))) {
                return true;
            }
        }
        return false;
    }
}
