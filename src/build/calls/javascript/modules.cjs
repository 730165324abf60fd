// Loads a student's files in silence. The build has wrapped their top-level statements in calls to `graderCall`.
const fs = require("node:fs");
const path = require("node:path");

/**
 * @typedef {[number, number, number, string, string, string, string, string]} Step
 * @typedef {object} Source
 * @property {string} path
 * @property {number} is_module
 * @property {number} is_imported
 * @property {string} defined
 * @property {string} imported
 * @property {Record<string, string>} owners
 * @property {Step[]} steps
 * @property {(code: string, value?: unknown) => any} [evaluate] runs code in the file's own scope
 * @property {any} [exports]
 * @property {boolean} [isLoaded]
 */

/** Milliseconds for a statement that the call seems not to need. Each that runs out halves it. */
let spareTime = 400;
let isLoading = false;
const folder = path.dirname(__dirname);
/** @type {Source[]} */
const sources = JSON.parse(fs.readFileSync(path.join(__dirname, "plan"), "utf8")).sources;
/** The names that the call uses. They decide which statements are run. */
const asked = new Set(["*"]);
/** @type {{ error: unknown }[]} What kept a name that the call needs from getting its value. */
const failures = [];

/** @param {string} names @returns {boolean} */
const isAsked = (names) => names.split(" ").some((name) => asked.has(name));

/** @param {number} file @param {number} index @returns {string} `run`, `spare` or `skip` */
function actionOf(file, index) {
  const [, , , action, , neededBy, , trialOf] = sources[file].steps[index];
  return isAsked(neededBy) ? "run" : isAsked(trialOf) ? "skip" : action;
}

const graderCall = {
  /** @param {number} file @param {Source["evaluate"]} evaluate @returns {void} */
  open(file, evaluate) {
    sources[file].evaluate = evaluate;
  },
  /** @param {number} file @param {number} index @returns {boolean} */
  runs: (file, index) => actionOf(file, index) === "run",
  /** @param {number} file @param {number} index @param {unknown} error @returns {void} */
  fail(file, index, error) {
    if (isAsked(sources[file].steps[index][6])) failures.push({ error });
  },
  /** For a statement that declares nothing. @param {number} file @param {number} index @param {() => void} statement */
  run(file, index, statement) {
    const action = actionOf(file, index);
    try {
      if (action === "run") statement();
      if (action !== "spare") return;
      // A case that fails is tried once more with no limit, in case the statement was needed after all.
      const options = process.env.GRADER_TOP_LEVEL ? {} : { timeout: spareTime };
      graderCall.spare = statement;
      require("node:vm").runInThisContext("graderCall.spare()", options);
    } catch (error) {
      if (error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") spareTime = Math.max(spareTime >> 1, 20);
      graderCall.fail(file, index, error);
    }
  },
};
Object.defineProperty(globalThis, "graderCall", { value: graderCall });

/** @param {any} owner @param {string} name @param {(real: () => any, ...all: any[]) => any} standIn @returns {void} */
function whileLoading(owner, name, standIn) {
  const real = owner[name];
  owner[name] = (...all) => {
    const proceed = () => Reflect.apply(real, owner, all);
    return isLoading ? standIn(proceed, ...all) : proceed();
  };
}

const isInput = (file) => file === 0 || file === "/dev/stdin";
whileLoading(fs, "readFileSync", (real, file, options) => (isInput(file) ? (options ? "" : Buffer.alloc(0)) : real()));
whileLoading(fs, "readSync", (real, file) => (isInput(file) ? 0 : real()));
whileLoading(fs, "writeSync", (real, file, data) => (file === 1 || file === 2 ? Buffer.byteLength(data) : real()));
whileLoading(process, "exit", () => {
  throw new Error("The code at the top level called process.exit.");
});

/** @type {(() => void)[]} */
const restorers = [];
// Node makes these streams when they are first used, which takes time that most calls need not spend.
for (const name of ["stdout", "stderr"]) {
  const { get: make, ...rest } = Object.getOwnPropertyDescriptor(process, name);
  let stream;
  const get = () => {
    if (stream) return stream;
    stream = make.call(process);
    // What waits in a full pipe would be lost at our exit.
    stream._handle?.setBlocking?.(true);
    whileLoading(stream, "write", () => true);
    const { write } = stream;
    restorers.push(() => Object.assign(stream, { write }));
    return stream;
  };
  Object.defineProperty(process, name, { ...rest, get });
}

/** @template T @param {() => T} action @returns {Promise<T>} */
async function quietly(action) {
  isLoading = true;
  try {
    return await action();
  } finally {
    // Promises that top-level code left behind settle now, unheard.
    await new Promise(setImmediate);
    isLoading = false;
    for (const restore of restorers) restore();
  }
}

/** @param {Source} source @returns {Promise<void>} */
async function load(source) {
  if (source.isLoaded) return;
  source.isLoaded = true;
  const file = path.join(folder, source.path);
  const asModule = async () => {
    source.exports = await import(require("node:url").pathToFileURL(file).href);
  };
  try {
    if (source.is_module) await asModule();
    else source.exports = require(file);
  } catch (error) {
    const isModule = !source.is_module && /^ERR_REQUIRE_(ESM|ASYNC_MODULE)$/.test(error?.code);
    if (isModule) await asModule().catch((error) => failures.push({ error }));
    else failures.push({ error });
  }
}

/** @param {Source} source @param {string} name @returns {any} `undefined` if it has no value */
function lookUp(source, name) {
  try {
    return source.evaluate(name);
  } catch {
    return undefined;
  }
}

module.exports = { folder, sources, asked, failures, quietly, load, lookUp, isLoading: () => isLoading };
