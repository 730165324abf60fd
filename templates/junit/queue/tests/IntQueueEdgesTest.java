import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.NoSuchElementException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntQueueEdgesTest {
    private final IntQueue queue = new IntQueue();

    @Test
    void emptyThrows() {
        assertThrows(NoSuchElementException.class, queue::remove);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 11, 1000})
    void holdsMany(int count) {
        for (int item = 0; item < count; item++) {
            queue.add(item);
        }
        assertEquals(count, queue.size());
    }
}
