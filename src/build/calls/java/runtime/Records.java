package grader_call;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Looks into the student's objects without running any of their methods. */
final class Records {
    private Records() {}

    static boolean isRecord(Class<?> type) {
        return type.getSuperclass() != null && type.getSuperclass().getName().equals("java.lang.Record");
    }

    static List<Field> fields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                field.setAccessible(true);
                fields.add(field);
            }
        }
        return fields;
    }

    /** Such as {@code Node(value=1, next=...)}. The student's own toString might never end. */
    static String describe(Object object) throws IllegalAccessException {
        Class<?> type = object.getClass();
        String name = type.isAnonymousClass() ? type.getName() : type.getSimpleName();
        if (Classes.isJavas(type)) {
            boolean isPlain = object instanceof Number || type.getName().startsWith("java.time.");
            return name + "(" + (isPlain ? object : "...") + ")";
        }
        StringBuilder parts = new StringBuilder();
        for (Field field : fields(type)) {
            Object value = field.get(object);
            boolean isPlain = value == null || Scalars.cost(value.getClass()) >= 0;
            parts.append(parts.length() == 0 ? "" : ", ").append(field.getName()).append('=');
            parts.append(isPlain ? value : "...");
        }
        return name + "(" + parts + ")";
    }
}
