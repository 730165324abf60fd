package grader_call;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.TreeSet;

/** Makes the arguments of one method from a request's values. */
final class Fitter {
    /** More than any type costs that says what it holds. */
    private static final int COST_OF_OBJECT = 50;
    private static final int COST_OF_CONVERSION = 25;
    private static final int LONGEST_QUOTE = 40;
    /** The classes that numbers have where no type is stated, the narrowest first. */
    private static final List<String> WIDTHS = Arrays.asList("Integer", "Long", "BigInteger", "Double");

    /** How far the values were from the types. */
    long cost;
    /** The widest number of each bounded type variable: an Integer cannot be compared with a Long. */
    private final Map<Type, Class<?>> widest = new HashMap<>();
    private boolean hasWidened;

    /** Whether values that were fitted earlier must now be wider. */
    boolean mustRepeat() {
        boolean must = hasWidened;
        hasWidened = false;
        cost = must ? 0 : cost;
        return must;
    }

    Object fit(Object value, Type type) throws Refusal {
        if (type instanceof WildcardType) {
            Type[] lower = ((WildcardType) type).getLowerBounds();
            return fit(value, lower.length > 0 ? lower[0] : ((WildcardType) type).getUpperBounds()[0]);
        } else if (type instanceof TypeVariable) {
            return variable(value, (TypeVariable<?>) type);
        }
        Class<?> raw = erased(type);
        if (raw.getName().startsWith("java.util.Optional")) {
            return optional(value, raw, type);
        } else if (value == null && !raw.isPrimitive()) {
            return null;
        } else if (Scalars.cost(raw) >= 0) {
            cost += Scalars.cost(raw);
            return fitted(Scalars.fit(value, raw), value, raw);
        } else if (raw.isArray()) {
            return array(value, raw, type);
        } else if (raw == Object.class || raw == Number.class || raw == Comparable.class) {
            Object plain = plain(value);
            cost += COST_OF_OBJECT + (raw == Object.class ? 1 : 0);
            if (raw == Comparable.class && value instanceof Items) {
                throw unknown(value, raw);
            }
            return fitted(raw.isInstance(plain) ? plain : null, value, raw);
        } else if (raw.isEnum()) {
            return constant(value, raw);
        } else if (Classes.isJavas(raw)) {
            return container(value, raw, type);
        } else if (Records.isRecord(raw) && value instanceof Items && !((Items) value).isMap()) {
            return record((Items) value, raw);
        }
        throw unknown(value, raw);
    }

    private Object variable(Object value, TypeVariable<?> variable) throws Refusal {
        Type bound = variable.getBounds()[0];
        Object fitted = fit(value, bound);
        if (bound == Object.class || !(fitted instanceof Number)) {
            return fitted;
        }
        Class<?> known = widest.get(variable);
        if (known == null || width(fitted.getClass()) > width(known)) {
            hasWidened |= known != null;
            widest.put(variable, fitted.getClass());
            return fitted;
        }
        return fitted(Scalars.fit(value, known), value, known);
    }

    private static int width(Class<?> type) {
        return WIDTHS.indexOf(type.getSimpleName());
    }

    /** The value as it would be written where no type is stated. */
    private Object plain(Object value) throws Refusal {
        if (value instanceof Items) {
            Items items = (Items) value;
            return fit(value, items.isMap() ? Map.class : Collection.class);
        }
        Object narrow = value instanceof Long ? Scalars.fit(value, int.class) : null;
        return narrow == null ? value : narrow;
    }

    private Object optional(Object value, Class<?> raw, Type type) throws Refusal {
        cost += COST_OF_CONVERSION;
        if (raw == Optional.class) {
            return Optional.ofNullable(value == null ? null : fit(value, argument(type, 0)));
        } else if (raw == OptionalInt.class) {
            return value == null ? OptionalInt.empty() : OptionalInt.of((Integer) fit(value, int.class));
        } else if (raw == OptionalLong.class) {
            return value == null ? OptionalLong.empty() : OptionalLong.of((Long) fit(value, long.class));
        }
        return value == null ? OptionalDouble.empty() : OptionalDouble.of((Double) fit(value, double.class));
    }

    private Object array(Object value, Class<?> raw, Type type) throws Refusal {
        Type element = type == raw ? raw.getComponentType() : ((GenericArrayType) type).getGenericComponentType();
        List<Object> elements = elements(value, raw, element);
        Object array = Array.newInstance(raw.getComponentType(), elements.size());
        for (int index = 0; index < elements.size(); index++) {
            Array.set(array, index, elements.get(index));
        }
        return array;
    }

    private List<Object> elements(Object value, Class<?> raw, Type element) throws Refusal {
        List<Object> elements = new ArrayList<>();
        if (value instanceof String && (element == char.class || element == Character.class)) {
            cost += COST_OF_CONVERSION;
            for (char letter : ((String) value).toCharArray()) {
                elements.add(letter);
            }
            return elements;
        }
        for (Object item : items(value, raw, false)) {
            elements.add(fit(item, element));
        }
        // An empty list, too, must choose between overloads.
        if (elements.isEmpty() && element instanceof Class) {
            int own = Scalars.cost((Class<?>) element);
            cost += own < 0 ? COST_OF_OBJECT : own;
        }
        return elements;
    }

    private static List<Object> items(Object value, Class<?> raw, boolean isMap) throws Refusal {
        Items items = value instanceof Items ? (Items) value : null;
        if (items == null || items.isMap() != isMap && !items.values.isEmpty()) {
            throw misfit(value, raw);
        }
        return items.values;
    }

    @SuppressWarnings("unchecked")
    private Object container(Object value, Class<?> raw, Type type) throws Refusal {
        Type first = argument(type, 0);
        boolean isSet = value instanceof Items && ((Items) value).isSet();
        try {
            if (raw == Iterable.class || Collection.class.isAssignableFrom(raw)) {
                List<Object> elements = elements(value, raw, first);
                Class<?> usual = isSet ? LinkedHashSet.class : ArrayList.class;
                Object made = make(raw, usual, ArrayList.class, LinkedList.class, LinkedHashSet.class, TreeSet.class);
                ((Collection<Object>) made).addAll(elements);
                // An array is the better for a list, and a Set for a set.
                cost += (made.getClass() != usual ? 3 : isSet ? -1 : 1) + (raw == Iterable.class ? 1 : 0);
                return made;
            } else if (Map.class.isAssignableFrom(raw)) {
                List<Object> items = items(value, raw, true);
                Map<Object, Object> map = (Map<Object, Object>) make(raw, LinkedHashMap.class, TreeMap.class);
                for (int index = 0; index < items.size(); index += 2) {
                    map.put(fit(items.get(index), first), fit(items.get(index + 1), argument(type, 1)));
                }
                cost += ((Items) value).isMap() ? -1 : COST_OF_CONVERSION;
                return map;
            }
        } catch (ReflectiveOperationException | ClassCastException | NullPointerException unfit) {
            // A sorted collection takes only what it can compare, and some take no null.
            throw unknown(value, raw);
        }
        cost += COST_OF_CONVERSION;
        if (raw == Iterator.class) {
            return elements(value, raw, first).iterator();
        } else if (raw.getName().equals("java.util.stream.Stream")) {
            return elements(value, raw, first).stream();
        } else if (raw.getName().equals("java.util.stream.IntStream")) {
            return Arrays.stream((int[]) fitted(fit(value, int[].class), value, raw));
        } else if (raw != Map.Entry.class) {
            throw unknown(value, raw);
        }
        List<Object> pair = items(value, raw, false);
        if (pair.size() != 2) {
            throw misfit(value, raw);
        }
        return new AbstractMap.SimpleEntry<>(fit(pair.get(0), first), fit(pair.get(1), argument(type, 1)));
    }

    /** An empty container of the first of the usual classes that will do, or else of its own. */
    private static Object make(Class<?> raw, Class<?>... usual) throws ReflectiveOperationException {
        for (Class<?> type : usual) {
            if (raw.isAssignableFrom(type)) {
                // Reflection gets slower after a few uses, while it compiles an accessor.
                return type == ArrayList.class ? new ArrayList<Object>() : type.getConstructor().newInstance();
            }
        }
        return raw.getConstructor().newInstance();
    }

    private Object constant(Object value, Class<?> raw) throws Refusal {
        Object found = null;
        if (!(value instanceof String)) {
            throw unknown(value, raw);
        }
        for (Object constant : raw.getEnumConstants()) {
            String name = ((Enum<?>) constant).name();
            if (name.equals(value) || found == null && Candidate.isSameName(name, (String) value)) {
                found = constant;
            }
        }
        cost += COST_OF_CONVERSION;
        return fitted(found, value, raw);
    }

    private Object record(Items items, Class<?> raw) throws Refusal {
        List<Field> fields = Records.fields(raw);
        if (fields.size() != items.values.size()) {
            throw unknown(items, raw);
        }
        Class<?>[] types = new Class<?>[fields.size()];
        Object[] parts = new Object[types.length];
        for (int index = 0; index < types.length; index++) {
            types[index] = fields.get(index).getType();
            parts[index] = fit(items.values.get(index), fields.get(index).getGenericType());
        }
        cost += COST_OF_CONVERSION;
        try {
            Constructor<?> constructor = raw.getDeclaredConstructor(types);
            constructor.setAccessible(true);
            return constructor.newInstance(parts);
        } catch (ReflectiveOperationException refused) {
            throw unknown(items, raw);
        }
    }

    private static Type argument(Type type, int index) {
        Type[] all = type instanceof Class ? new Type[0] : ((ParameterizedType) type).getActualTypeArguments();
        return index < all.length ? all[index] : Object.class;
    }

    private static Class<?> erased(Type type) {
        if (type instanceof Class) {
            return (Class<?>) type;
        } else if (type instanceof ParameterizedType) {
            return erased(((ParameterizedType) type).getRawType());
        } else if (type instanceof TypeVariable) {
            return erased(((TypeVariable<?>) type).getBounds()[0]);
        }
        return Array.newInstance(erased(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
    }

    private static Object fitted(Object result, Object value, Class<?> raw) throws Refusal {
        if (result == null) {
            throw misfit(value, raw);
        }
        return result;
    }

    private static Refusal misfit(Object value, Class<?> raw) {
        return Refusal.misfit("the type `" + raw.getSimpleName() + "` cannot hold " + quote(value));
    }

    private static Refusal unknown(Object value, Class<?> raw) {
        return Refusal.unclear("the grader cannot make the type `" + raw.getSimpleName() + "` from " + quote(value));
    }

    private static String quote(Object value) {
        String text = value instanceof String ? "\"" + value + "\"" : String.valueOf(value);
        return text.length() <= LONGEST_QUOTE ? text : value instanceof String ? "a long string" : "a huge number";
    }
}
