import java.util.ArrayDeque;
import java.util.Deque;

public class IntQueue {
    private final Deque<Integer> items = new ArrayDeque<>();

    public void add(int item) {
        items.addLast(item);
    }

    public int remove() {
        return items.removeFirst();
    }

    public int size() {
        return items.size();
    }
}
