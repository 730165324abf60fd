// Seeds Math.random. Node's own --random-seed would give every worker and child the same numbers.
const seed = process.env.GRADER_RANDOM_SEED;
if (seed !== undefined) {
  delete process.env.GRADER_RANDOM_SEED;
  // Xorshift on 128 bits. The constants keep the state from being all zeros.
  const state = Uint32Array.of(0x9e3779b9, 0x7f4a7c15, 0, 0);
  new BigInt64Array(state.buffer)[1] = BigInt(seed);
  const draw = () => {
    const oldest = state[0] ^ (state[0] << 11);
    const newest = state[3];
    state[0] = state[1];
    state[1] = state[2];
    state[2] = newest;
    state[3] = newest ^ (newest >>> 19) ^ oldest ^ (oldest >>> 8);
    return state[3];
  };
  for (let round = 0; round < 16; round++) draw();
  Math.random = () => ((draw() >>> 11) * 2 ** 32 + draw()) / 2 ** 53;
}
