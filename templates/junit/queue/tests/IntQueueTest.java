import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

class IntQueueTest {
    private final IntQueue queue = new IntQueue();

    @Test
    void startsEmpty() {
        assertEquals(0, queue.size());
    }

    @Test
    void countsItems() {
        queue.add(7);
        queue.add(7);
        assertEquals(2, queue.size());
    }

    @Test
    @DisplayName("the first item in is the first one out")
    void keepsOrder() {
        queue.add(1);
        queue.add(2);
        assertEquals(1, queue.remove());
        assertEquals(2, queue.remove());
    }
}
