import java.util.NoSuchElementException;

public class IntQueue {
    private int[] items = new int[10];
    private int first, end;

    public void add(int item) {
        items[end++] = item;
    }

    public int remove() {
        if (first == end) throw new NoSuchElementException();
        return items[first++];
    }

    public int size() {
        return end - first;
    }
}
