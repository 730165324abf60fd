// Sleeps in the ways that Node offers. Prints "done" if the clocks kept up.

const assert = require("node:assert");

const FRAMES = 1000;
const PAUSE = 200;

async function animation(what, animate) {
  const [start, date] = [performance.now(), Date.now()];
  await animate();
  for (const elapsed of [performance.now() - start, Date.now() - date]) {
    assert(elapsed > 198_000 && elapsed < 230_000, `${what} took ${elapsed} ms`);
  }
}

const eachFrame = (pause) => async () => {
  for (let frame = 0; frame < FRAMES; frame++) await pause();
};

const sleep = (length) => new Promise((resolve) => setTimeout(resolve, length));

function tickThroughFrames() {
  return new Promise((resolve) => {
    let frames = 0;
    const timer = setInterval(() => {
      if (++frames < FRAMES) return;
      clearInterval(timer);
      resolve();
    }, PAUSE);
  });
}

function spin() {
  const end = Date.now() + PAUSE;
  while (Date.now() < end);
}

async function main() {
  const neverChanged = new Int32Array(new SharedArrayBuffer(4));
  await animation("setTimeout", eachFrame(() => sleep(PAUSE)));
  await animation("one long setTimeout", () => sleep(FRAMES * PAUSE));
  await animation("setInterval", tickThroughFrames);
  await animation("Atomics.wait", eachFrame(() => Atomics.wait(neverChanged, 0, 0, PAUSE)));
  await animation("a delay loop", eachFrame(spin));
  console.log("done");
}

main();
