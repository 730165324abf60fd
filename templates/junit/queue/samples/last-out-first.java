import java.util.LinkedList;

public class IntQueue {
    private LinkedList<Integer> list = new LinkedList<>();

    public void add(int item) {
        list.add(item);
    }

    public int remove() {
        return list.removeLast();
    }

    public int size() {
        return list.size();
    }
}
