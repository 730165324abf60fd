const assert = require("node:assert/strict");
const { test } = require("node:test");
const { median } = require("./median.js");

test("odd count", () => assert.equal(median([10, 2, 9]), 9));

test("even count", () => assert.equal(median([4, 1, 3, 2]), 2.5));

test("leaves the array", () => {
  const numbers = [3, 1, 2];
  median(numbers);
  assert.deepEqual(numbers, [3, 1, 2]);
});
