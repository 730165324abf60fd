package grader_call;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;

/** A method that a call may mean. */
final class Candidate {
    final Method method;
    Object[] arguments;
    /** The student's class that declares or inherits it. */
    private final Class<?> owner;
    private final boolean isExact;
    private long cost;

    private Candidate(Class<?> owner, Method method, boolean isExact) {
        this.owner = owner;
        this.method = method;
        this.isExact = isExact;
    }

    /** The method that takes these values best. */
    static Candidate choose(Classes classes, String name, List<Object> values)
            throws Refusal, ClassNotFoundException {
        Candidate best = null;
        Candidate rival = null;
        Refusal refusal = null;
        for (Candidate candidate : named(classes, name)) {
            try {
                candidate.fit(values);
            } catch (Refusal another) {
                // Doubt about one overload outweighs a misfit of another, and a type outweighs a count.
                if (refusal == null || !refusal.isUnclear() && candidate.takes(values.size())) {
                    refusal = another;
                }
                continue;
            }
            int order = best == null ? -1 : candidate.compareTo(best);
            if (order < 0) {
                best = candidate;
                rival = null;
            } else if (order == 0 && !candidate.method.equals(best.method)) {
                rival = candidate;
            }
        }
        if (best == null) {
            throw refusal == null ? new Refusal("missing", null) : refusal;
        } else if (rival != null) {
            throw Refusal.unclear("The call fits both " + best + " and " + rival + ".");
        }
        return best;
    }

    private static List<Candidate> named(Classes classes, String name) throws ClassNotFoundException {
        List<Candidate> found = new ArrayList<>();
        for (Class<?> owner : classes.own()) {
            for (Class<?> type = owner; type != null && !Classes.isJavas(type); type = type.getSuperclass()) {
                for (Method method : type.getDeclaredMethods()) {
                    boolean isWritten = !method.isSynthetic() && !Modifier.isAbstract(method.getModifiers());
                    if (isWritten && isSameName(method.getName(), name)) {
                        found.add(new Candidate(owner, method, method.getName().equals(name)));
                    }
                }
            }
        }
        return found;
    }

    /** Whether they are equal but for letter case and inner underscores. */
    static boolean isSameName(String one, String other) {
        return withoutInnerUnderscores(one).equalsIgnoreCase(withoutInnerUnderscores(other));
    }

    private static String withoutInnerUnderscores(String name) {
        int start = 0;
        int end = name.length();
        while (start < end && name.charAt(start) == '_') {
            start++;
        }
        while (start < end && name.charAt(end - 1) == '_') {
            end--;
        }
        return name.substring(0, start) + name.substring(start, end).replace("_", "") + name.substring(end);
    }

    private boolean isStatic() {
        return Modifier.isStatic(method.getModifiers());
    }

    private boolean takes(int count) {
        int own = method.getParameterCount();
        return count == own || method.isVarArgs() && count >= own - 1;
    }

    private void fit(List<Object> values) throws Refusal {
        int count = method.getParameterCount();
        if (!takes(values.size())) {
            String has = count + (count == 1 ? " parameter" : " parameters");
            String gives = values.size() + (values.size() == 1 ? " argument" : " arguments");
            throw Refusal.misfit(this + " has " + has + ", and the call gives " + gives + ".");
        }
        try {
            fitEach(values.size() == count ? values : gathered(values));
        } catch (Refusal refusal) {
            if (!method.isVarArgs() || values.size() != count) {
                throw refusal;
            }
            fitEach(gathered(values));
        }
        if (!isStatic() && constructor(owner) == null) {
            String lack = owner.getSimpleName() + " cannot be made without arguments.";
            throw Refusal.unclear(this + " is not static, and an object of the class " + lack);
        }
    }

    /** With the values for a last parameter such as {@code int... numbers} in one list. */
    private List<Object> gathered(List<Object> values) {
        int fixed = method.getParameterCount() - 1;
        List<Object> gathered = new ArrayList<>(values.subList(0, fixed));
        Items rest = new Items('[');
        rest.values.addAll(values.subList(fixed, values.size()));
        gathered.add(rest);
        return gathered;
    }

    private void fitEach(List<Object> values) throws Refusal {
        Type[] types = method.getGenericParameterTypes();
        Fitter fitter = new Fitter();
        arguments = new Object[types.length];
        do {
            for (int index = 0; index < types.length; index++) {
                try {
                    arguments[index] = fitter.fit(values.get(index), types[index]);
                } catch (Refusal refusal) {
                    String place = "In argument " + (index + 1) + " of " + this + ", ";
                    throw new Refusal(refusal.word, place + refusal.getMessage() + ".");
                }
            }
        } while (fitter.mustRepeat());
        cost = fitter.cost;
    }

    /** Lower is better, and the first difference decides. */
    private long[] rank() {
        return new long[] {
            isExact ? 0 : 1,
            isStatic() ? 0 : 1,
            Modifier.isPrivate(method.getModifiers()) ? 1 : 0,
            method.isVarArgs() ? 1 : 0,
            cost,
            method.getDeclaringClass() == owner ? 0 : 1,
            owner.getEnclosingClass() == null ? 0 : 1,
        };
    }

    private int compareTo(Candidate other) {
        long[] own = rank();
        long[] others = other.rank();
        for (int index = 0; index < own.length; index++) {
            if (own[index] != others[index]) {
                return Long.compare(own[index], others[index]);
            }
        }
        return 0;
    }

    /** Initialises its class, and returns the object to call it on, if it needs one. */
    Object load() throws ReflectiveOperationException {
        Class.forName(method.getDeclaringClass().getName());
        method.setAccessible(true);
        return isStatic() ? null : make(owner);
    }

    private static Object make(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = constructor(type);
        constructor.setAccessible(true);
        return isInner(type) ? constructor.newInstance(make(type.getEnclosingClass())) : constructor.newInstance();
    }

    /** The one that is written with no parameters, or null. */
    private static Constructor<?> constructor(Class<?> type) {
        boolean isInner = isInner(type);
        if (Modifier.isAbstract(type.getModifiers()) || isInner && constructor(type.getEnclosingClass()) == null) {
            return null;
        }
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (!constructor.isSynthetic() && constructor.getParameterCount() == (isInner ? 1 : 0)) {
                return constructor;
            }
        }
        return null;
    }

    private static boolean isInner(Class<?> type) {
        return type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
    }

    @Override
    public String toString() {
        StringBuilder types = new StringBuilder();
        for (Class<?> type : method.getParameterTypes()) {
            types.append(types.length() == 0 ? "" : ", ").append(type.getSimpleName());
        }
        return "`" + owner.getSimpleName() + "." + method.getName() + "(" + types + ")`";
    }
}
