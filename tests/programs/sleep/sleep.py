"""Sleeps in the ways that Python offers. Prints "done" if the clocks kept up."""

import asyncio
import threading
import time
from contextlib import contextmanager

FRAMES = range(1000)
PAUSE = 0.2


@contextmanager
def animation():
    start, date = time.monotonic(), time.time()
    yield
    assert 199 < time.monotonic() - start < 230, time.monotonic() - start
    assert 199 < time.time() - date < 230, time.time() - date


def sleep():
    for _ in FRAMES:
        time.sleep(PAUSE)


async def sleep_in_event_loop():
    for _ in FRAMES:
        await asyncio.sleep(PAUSE)


with animation():
    sleep()
with animation():
    asyncio.run(sleep_in_event_loop())
with animation():
    for _ in FRAMES:
        end = time.time() + PAUSE
        while time.time() < end:
            pass
with animation():
    worker = threading.Thread(target=sleep)
    worker.start()
    worker.join()

# A search that looks at the time now and then must not see it race.
give_up = time.time() + 20
for _ in range(3000):
    sum(range(2000))
    assert time.time() < give_up

assert not threading.Event().wait(0.02)
print("done")
