// Makes one call of a student's code, and writes down what came of it.
const { readFileSync, unlinkSync, writeFileSync } = require("node:fs");
const path = require("node:path");
const { isPromise } = require("node:util").types;

const exit = process.reallyExit.bind(process);
const replyPath = path.resolve(".grader-reply");
const { read, write, text, other, describe, tooLarge } = require("./values.cjs");
const request = read(readFileSync(".grader-call"));
unlinkSync(".grader-call");
const { folder, sources, asked, failures, quietly, load, lookUp, isLoading } = require("./modules.cjs");
const { find, words, Unclear } = require("./functions.cjs");

const MOST_FRAMES = 10;
const LONGEST_MESSAGE = 2000;
/** What an exception would be reported as, just now. */
let stage = "load-failed";

/** @param {string} reply @returns {void} */
function finish(reply) {
  writeFileSync(replyPath, `[${reply}]`);
  exit(0);
}

/** @param {any} error @returns {boolean} */
const lacksModule = (error) => /MODULE_NOT_FOUND$/.test(error?.code);

/** @param {string} next @returns {void} */
function begin(next) {
  const failure = failures.find(({ error }) => lacksModule(error));
  if (failure) throw failure.error;
  stage = next;
}

/** @param {unknown} value @returns {Promise<string>} */
async function returned(value) {
  return text("returned") + (await write(isPromise(value) ? await value : value));
}

/** @param {string} name @param {unknown[]} values @returns {Promise<string>} */
async function callFunction(name, values) {
  const candidate = await quietly(() => find(name));
  if (!candidate && failures.length) throw failures[0].error;
  if (!candidate) return text("missing");
  const { found, owner } = candidate;
  const isClass = /^class[\s{]/.test(Function.prototype.toString.call(found));
  begin("raised");
  return returned(isClass ? Reflect.construct(found, values) : Reflect.apply(found, owner, values));
}

/** All that the student's files define or export. A variable is read when the call uses it. @returns {object} */
function scope() {
  const names = Object.create(null);
  const define = (name, get, set) => Object.defineProperty(names, name, { get, set, configurable: true });
  const share = (source, name) => {
    const assign = (value) => source.evaluate(`(graderValue) => ${name} = graderValue`)(value);
    define(name, () => lookUp(source, name), assign);
  };
  const last = [...sources].reverse();
  for (const source of last) for (const name of words(source.imported)) share(source, name);
  for (const source of last) {
    const main = source.exports?.default ?? source.exports;
    if (typeof main === "function") define(main.name, () => main);
    for (const exports of [main, source.exports].filter((it) => Object(it) === it)) {
      for (const name of Object.keys(exports)) define(name, () => exports[name]);
    }
    for (const name of words(source.defined)) {
      if (lookUp(source, name) !== undefined) share(source, name);
    }
  }
  return names;
}

/** Inside a function, only `import()` can import. @param {string} setup @returns {string} */
function withDynamicImports(setup) {
  return setup.replace(/^\s*import\s+([^'"(]+?)\s+from\s*(['"][^'"]+['"]);?/gm, (_, names, from) => {
    const whole = names.match(/\*\s*as\s+([\w$]+)/);
    const parts = names.replace(/^([\w$]+)/, "default: $1").replace(/[{}]/g, "");
    return `const ${whole ? whole[1] : `{${parts.replace(/\s+as\s+/g, ": ")}}`} = await graderImport(${from});`;
  });
}

/** @param {string} _id @param {string} setup @param {string} last @returns {Promise<string>} */
async function callCode(_id, setup, last) {
  const body = `${withDynamicImports(setup)}\n;graderBegin("raised"); return [(${last || "undefined"}\n)];`;
  let run;
  try {
    const parameters = ["graderScope", "graderBegin", "graderImport", "require"];
    run = new Function(...parameters, `with (graderScope) return (async () => {${body}})();`);
  } catch (error) {
    throw new Unclear(`The call is not valid in this version of Node: ${error.message}.`);
  }
  // A name that the call declares is its own.
  const own = Array.from(setup.matchAll(/\b(?:const|let|var)\s+([\w$]+)/g), (found) => found[1]);
  for (const word of `${setup} ${last}`.match(/[\p{L}\w$]+/gu) ?? []) if (!own.includes(word)) asked.add(word);
  const isDefined = (name) => sources.some((source) => words(source.defined).includes(name));
  for (const [name, owners] of sources.flatMap((source) => Object.entries(source.owners))) {
    if (asked.has(name) && !isDefined(name) && words(owners).includes("exports")) asked.add("exports");
  }
  await quietly(async () => {
    for (const source of sources) await load(source);
  });
  const start = path.join(folder, sources[0].path);
  const url = (name) => (name.startsWith(".") ? new URL(name, require("node:url").pathToFileURL(start)).href : name);
  const names = scope();
  begin("setup-raised");
  const [value] = await run(names, begin, (name) => import(url(name)), require("node:module").createRequire(start));
  return returned(value);
}

/** @param {any} error @returns {string[]} the student's frames, without columns, which our wrapping has moved */
function trace(error) {
  const url = require("node:url").pathToFileURL(folder).href;
  const stack = String(error?.stack).replaceAll(url, folder).split("\n");
  const own = stack.filter((line) => /^\s+at |^\S+.*:\d+$/.test(line) && line.includes(folder + path.sep));
  const lines = own.filter((line, at) => !line.includes(`${path.sep}.grader${path.sep}`) && line !== own[at - 1]);
  const plain = (line) => line.replaceAll(folder + path.sep, "").replace(/(:\d+):\d+(\)?)$/, "$1$2");
  const decoded = (line) => line.replace(/(%[\dA-F]{2})+/g, (codes) => require("node:querystring").unescape(codes));
  return lines.slice(0, MOST_FRAMES).map((line) => decoded(plain(line)));
}

/** @param {string} word @param {any} error @returns {string} */
function thrown(word, error) {
  const names = [];
  let message = "";
  let lines = [];
  try {
    if (error instanceof Error) {
      for (let kind = error; kind !== Error.prototype; ) {
        kind = Object.getPrototypeOf(kind);
        names.push(String(kind.constructor.name));
      }
      // Before classes, this was how an error was given a kind of its own.
      if (!names.includes(error.name) && typeof error.name === "string") names.unshift(error.name);
      message = String(error.message).replace(/\nRequire stack:[\s\S]*/, "");
      lines = trace(error);
    } else {
      names.push(error === null ? "null" : typeof error === "object" ? `${error.constructor.name}` : typeof error);
      message = typeof error === "string" ? error : describe(error);
    }
  } catch {
    names.push(typeof error);
  }
  message = message.replaceAll(folder + path.sep, "").slice(0, LONGEST_MESSAGE);
  // A missing package is known by this line, wherever it was imported.
  if (lines.length || lacksModule(error)) lines.unshift(`${names[0]}: ${message.split("\n")[0]}`);
  return `${text(word)}[${names.map(text).join("")}]${text(message)}${text(lines.join("\n"))}`;
}

/** @param {any} error @returns {string} */
function explain(error) {
  if (error === tooLarge) return text("too-large");
  if (error instanceof Unclear) return text("unclear") + text(error.message);
  // A variable whose statement failed is undefined, and such errors follow from that.
  const isSlip = error instanceof ReferenceError || error instanceof TypeError;
  if (isSlip && failures.length) return thrown("load-failed", failures[0].error);
  const lacking = isSlip && request[0] === "code" && /^(\S+) is not defined$/.exec(error.message);
  if (lacking && !trace(error).length) {
    return text("misfit") + text(`The call uses \`${lacking[1]}\`, which your code does not define.`);
  }
  return thrown(stage, error);
}

process.on("unhandledRejection", () => {});
process.on("uncaughtException", (error) => isLoading() || finish(explain(error)));
process.on("beforeExit", () => {
  const stuck = text("unclear") + text("The code could not be loaded to its end. It may wait for input.");
  finish(stage === "load-failed" ? stuck : text("returned") + other("Promise that never settles"));
});
process.argv[1] = "call";
(request[0] === "function" ? callFunction : callCode)(...request.slice(1)).catch(explain).then(finish);
