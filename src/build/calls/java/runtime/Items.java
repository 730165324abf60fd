package grader_call;

import java.util.ArrayList;
import java.util.List;

/** A list, a tuple, a set or a map of a request. A map's keys and values come in turn. */
final class Items {
    final List<Object> values = new ArrayList<>();
    private final char bracket;

    Items(char bracket) {
        this.bracket = bracket;
    }

    boolean isSet() {
        return bracket == '<';
    }

    boolean isMap() {
        return bracket == '{';
    }

    @Override
    public String toString() {
        return isMap() ? "a map" : isSet() ? "a set" : bracket == '(' ? "a tuple" : "a list";
    }
}
