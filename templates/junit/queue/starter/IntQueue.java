public class IntQueue {
    public void add(int item) {
        throw new UnsupportedOperationException();
    }

    public int remove() {
        throw new UnsupportedOperationException();
    }

    public int size() {
        throw new UnsupportedOperationException();
    }
}
