package grader_call;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;

/** Reads the grader's notation as null, Boolean, Long, BigInteger, Double, String and Items. */
final class Parser {
    private static final int DIGITS_OF_ANY_LONG = 18;

    private final byte[] bytes;
    private int at;

    Parser(byte[] bytes) {
        this.bytes = bytes;
    }

    Object value() {
        char tag = (char) bytes[at++];
        switch (tag) {
            case 'n':
                return null;
            case 't':
            case 'f':
                return tag == 't';
            case 'i':
                return integer(until(';'));
            case 'd':
                return Double.valueOf(until(';').replace("inf", "Infinity").replace("nan", "NaN"));
            case 's':
                return take(Integer.parseInt(until(':')));
            default:
                return items(tag);
        }
    }

    private static Object integer(String digits) {
        if (digits.length() <= DIGITS_OF_ANY_LONG) {
            return Long.valueOf(digits);
        }
        BigInteger number = new BigInteger(digits);
        return number.bitLength() < Long.SIZE ? (Object) number.longValue() : number;
    }

    private Items items(char bracket) {
        Items items = new Items(bracket);
        while ("])>}".indexOf(bytes[at]) < 0) {
            items.values.add(value());
        }
        at++;
        return items;
    }

    private String until(char end) {
        int length = 0;
        while (bytes[at + length] != end) {
            length++;
        }
        String text = take(length);
        at++;
        return text;
    }

    private String take(int length) {
        at += length;
        return new String(bytes, at - length, length, StandardCharsets.UTF_8);
    }
}
