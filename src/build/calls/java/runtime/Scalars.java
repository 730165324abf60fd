package grader_call;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/** Fits a value to a number, a boolean, a character or a string. */
final class Scalars {
    /** Among overloads, the earlier type is the better. Names, so that no class is loaded in vain. */
    private static final List<String> TYPES = Arrays.asList(
            "int", "long", "java.lang.Integer", "java.lang.Long", "java.math.BigInteger",
            "short", "java.lang.Short", "byte", "java.lang.Byte",
            "double", "java.lang.Double", "float", "java.lang.Float", "java.math.BigDecimal",
            "boolean", "java.lang.Boolean",
            "java.lang.String", "java.lang.CharSequence", "char", "java.lang.Character",
            "java.lang.StringBuilder", "java.lang.StringBuffer");

    private Scalars() {}

    /** Negative if the type is none of these. */
    static int cost(Class<?> type) {
        return TYPES.indexOf(type.getName());
    }

    /** Null if the type cannot hold the value. */
    static Object fit(Object value, Class<?> type) {
        if (value instanceof Boolean) {
            return type == boolean.class || type == Boolean.class ? value : null;
        } else if (value instanceof String) {
            return text((String) value, type);
        } else if (!(value instanceof Number)) {
            return null;
        }
        Number number = (Number) value;
        boolean isFinite = !(value instanceof Double) || Double.isFinite(number.doubleValue());
        if (type == double.class || type == Double.class) {
            return isFinite && Double.isInfinite(number.doubleValue()) ? null : (Object) number.doubleValue();
        } else if (type == float.class || type == Float.class) {
            return isFinite && Float.isInfinite(number.floatValue()) ? null : (Object) number.floatValue();
        } else if (value instanceof Long && !type.getName().startsWith("java.math.")) {
            return integer(number.longValue(), type);
        } else if (type == BigInteger.class) {
            return value instanceof Double ? null : new BigInteger(value.toString());
        }
        return type == BigDecimal.class && isFinite ? new BigDecimal(value.toString()) : null;
    }

    private static Object integer(long number, Class<?> type) {
        if (type == int.class || type == Integer.class) {
            return number == (int) number ? (Object) (int) number : null;
        } else if (type == short.class || type == Short.class) {
            return number == (short) number ? (Object) (short) number : null;
        } else if (type == byte.class || type == Byte.class) {
            return number == (byte) number ? (Object) (byte) number : null;
        }
        return type == long.class || type == Long.class ? (Object) number : null;
    }

    private static Object text(String text, Class<?> type) {
        if (type == String.class || type == CharSequence.class) {
            // Not interned, so that comparing strings with `==` fails as it does on real input.
            return text;
        } else if (type == char.class || type == Character.class) {
            return text.length() == 1 ? (Object) text.charAt(0) : null;
        } else if (type == StringBuilder.class) {
            return new StringBuilder(text);
        }
        return type == StringBuffer.class ? new StringBuffer(text) : null;
    }
}
