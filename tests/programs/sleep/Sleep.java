import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Sleeps in the ways that Java offers, under a watchdog. Prints "done" if the clocks kept up. */
public class Sleep {
    interface Work {
        void run() throws InterruptedException;
    }

    static void expect(boolean holds, String what) {
        if (holds) return;
        System.out.println("wrong: " + what);
        System.exit(1);
    }

    static void takes(long seconds, String what, Work work) throws InterruptedException {
        long start = System.nanoTime();
        long date = System.currentTimeMillis();
        work.run();
        double elapsed = (System.nanoTime() - start) / 1e9;
        expect(elapsed > seconds - 1 && elapsed < seconds + 30, what);
        expect(System.currentTimeMillis() - date > (seconds - 1) * 1000, what);
    }

    static void startWatchdog() {
        Thread watchdog = new Thread(() -> {
            try {
                Thread.sleep(60_000);
            } catch (InterruptedException stopped) {
                return;
            }
            expect(false, "the watchdog woke");
        });
        watchdog.setDaemon(true);
        watchdog.start();
    }

    public static void main(String[] arguments) throws InterruptedException {
        startWatchdog();
        takes(300, "Thread.sleep", () -> {
            for (int frame = 0; frame < 3000; frame++) Thread.sleep(100);
        });
        takes(300, "TimeUnit.sleep", () -> TimeUnit.MINUTES.sleep(5));
        takes(100, "a delay loop", () -> {
            for (int frame = 0; frame < 500; frame++) {
                long end = System.currentTimeMillis() + 200;
                while (System.currentTimeMillis() < end) continue;
            }
        });
        takes(100, "a scheduled task", () -> {
            var frames = new CountDownLatch(500);
            var scheduler = Executors.newSingleThreadScheduledExecutor();
            scheduler.scheduleAtFixedRate(() -> {
                frames.countDown();
                if (frames.getCount() == 0) scheduler.shutdown();
            }, 200, 200, TimeUnit.MILLISECONDS);
            frames.await();
        });
        expect(!new CountDownLatch(1).await(20, TimeUnit.MILLISECONDS), "a timed wait");

        Thread.currentThread().interrupt();
        try {
            Thread.sleep(100);
        } catch (InterruptedException expected) {
            System.out.println("done");
        }
    }
}
