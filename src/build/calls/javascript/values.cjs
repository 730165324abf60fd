// Reads and writes values in the grader's notation.
// A value is read through the built-in methods as they were before the student's code ran.
const { types } = require("node:util");

const MOST_BYTES = 8 << 20;
const MOST_DEPTH = 200;
const LONGEST_DESCRIPTION = 200;
const tooLarge = Symbol("too large");
const { apply, getPrototypeOf } = Reflect;
const { keys } = Object;
const { isArray } = Array;
const { byteLength } = Buffer;
const eachInSet = Set.prototype.forEach;
const eachInMap = Map.prototype.forEach;
const nextInGenerator = getPrototypeOf(function* () {}).prototype.next;

/** @param {Buffer} data @returns {any} */
function read(data) {
  const outer = [];
  let items = [];
  for (let at = 0; at < data.length; ) {
    const mark = String.fromCharCode(data[at++]);
    if ("[(<{".includes(mark)) {
      outer.push(items);
      items = [];
    } else if ("])>}".includes(mark)) {
      const value = mark === "}" ? mapOf(items) : mark === ">" ? new Set(items) : items;
      items = outer.pop();
      items.push(value);
    } else if ("ntf".includes(mark)) {
      items.push(mark === "n" ? null : mark === "t");
    } else {
      const end = data.indexOf(mark === "s" ? 58 : 59, at);
      const digits = data.latin1Slice(at, end);
      const number = Number(digits.replace("inf", "Infinity"));
      at = end + 1 + (mark === "s" ? number : 0);
      if (mark === "s") items.push(data.utf8Slice(end + 1, at));
      else items.push(mark === "d" || Number.isSafeInteger(number) ? number : BigInt(digits));
    }
  }
  return items[0];
}

/** @param {unknown[]} items keys and values in turn @returns {object} */
function mapOf(items) {
  const pairs = [];
  for (let at = 0; at < items.length; at += 2) pairs.push([items[at], items[at + 1]]);
  return pairs.every(([key]) => typeof key === "string") ? Object.fromEntries(pairs) : new Map(pairs);
}

/** @param {string} words @returns {string} */
function text(words) {
  return `s${byteLength(words)}:${words}`;
}

/** @param {string} description @returns {string} */
function other(description) {
  let short = description.slice(0, LONGEST_DESCRIPTION);
  while (byteLength(short) > LONGEST_DESCRIPTION) short = short.slice(0, -1);
  return `o${byteLength(short)}:${short}`;
}

/** @param {unknown} value @returns {string} */
function describe(value) {
  if (types.isProxy(value)) return "Proxy";
  try {
    if (types.isNativeError(value)) return `${value.name}: ${value.message}`;
    if (types.isDate(value)) return `Date ${value.toJSON()}`;
    if (types.isRegExp(value)) return `RegExp ${value}`;
    const limits = { depth: 1, maxArrayLength: 10, maxStringLength: 40, breakLength: Infinity };
    return require("node:util").inspect(value, { ...limits, customInspect: false });
  } catch {
    return typeof value;
  }
}

class Writer {
  written = "";
  size = 0;

  /** @param {string} part @param {number} size @returns {void} */
  put(part, size = part.length) {
    this.size += size;
    if (this.size > MOST_BYTES) throw tooLarge;
    this.written += part;
    // Until it is read, a joined string keeps all its pieces, which take far more memory.
    if (this.written.length > 1 << 16) this.store();
  }

  /** @type {Buffer[]} */
  stored = [];

  /** @returns {void} */
  store() {
    this.stored[this.stored.length] = Buffer.from(this.written);
    this.written = "";
  }

  /** @param {any} value @param {number} depth @returns {void} */
  add(value, depth) {
    if (value === null || value === undefined) this.put("n");
    else if (typeof value === "boolean") this.put(value ? "t" : "f");
    else if (typeof value === "bigint") this.put(`i${value};`);
    else if (typeof value === "number") this.addNumber(value);
    else if (typeof value === "string") this.addString(value);
    else if (typeof value === "object" && !types.isProxy(value)) this.addObject(value, depth);
    else this.put(other(describe(value)));
  }

  /** @param {number} value @returns {void} */
  addNumber(value) {
    if (value % 1 === 0) this.put(`i${value < 1e15 && value > -1e15 ? value : BigInt(value)};`);
    else if (value === Infinity || value === -Infinity) this.put(value > 0 ? "dinf;" : "d-inf;");
    else this.put(Number.isNaN(value) ? "dnan;" : `d${value};`);
  }

  /** @param {string} value @returns {void} */
  addString(value) {
    if (value.length > MOST_BYTES) throw tooLarge;
    const part = /\p{Surrogate}/u.test(value) ? other("string with half of a character") : text(value);
    this.put(part, byteLength(part));
  }

  /** @param {string} brackets @param {number} depth @param {() => void} fill @returns {void} */
  within(brackets, depth, fill) {
    if (depth >= MOST_DEPTH) throw tooLarge;
    this.put(brackets[0]);
    fill();
    this.put(brackets[1]);
  }

  /** @param {any} value @param {number} depth @returns {void} */
  addObject(value, depth) {
    const add = (item) => this.add(item, depth + 1);
    const addPair = (item, key) => {
      add(key);
      add(item);
    };
    const parent = getPrototypeOf(value);
    if (isArray(value) || types.isTypedArray(value)) {
      if (value.length > MOST_BYTES) throw tooLarge;
      const isNarrow = types.isFloat32Array(value);
      this.within("[]", depth, () => {
        for (let at = 0; at < value.length; at++) {
          if (isNarrow && value[at] % 1) this.put(`g${value[at]};`);
          else add(value[at]);
        }
      });
    } else if (types.isSet(value)) {
      this.within("<>", depth, () => apply(eachInSet, value, [add]));
    } else if (types.isMap(value)) {
      this.within("{}", depth, () => apply(eachInMap, value, [addPair]));
    } else if (types.isGeneratorObject(value) && Symbol.iterator in value) {
      const next = () => apply(nextInGenerator, value, []);
      this.within("[]", depth, () => {
        for (let step = next(); !step.done; step = next()) add(step.value);
      });
    } else if (types.isNumberObject(value) || types.isStringObject(value) || types.isBooleanObject(value)) {
      const base = types.isNumberObject(value) ? Number : types.isStringObject(value) ? String : Boolean;
      this.add(apply(base.prototype.valueOf, value, []), depth);
    } else if (parent === null || parent === Object.prototype) {
      const names = keys(value);
      this.within("{}", depth, () => {
        for (let at = 0; at < names.length; at++) addPair(value[names[at]], names[at]);
      });
    } else {
      this.put(other(describe(value)));
    }
  }
}

/** Runs the student's code if the value holds a generator. @param {unknown} value @returns {Promise<string>} */
async function write(value) {
  const writer = new Writer();
  if (types.isGeneratorObject(value) && Symbol.asyncIterator in value) {
    writer.put("[");
    for await (const item of value) writer.add(item, 1);
    writer.put("]");
  } else {
    writer.add(value, 0);
  }
  return writer.stored.length ? Buffer.concat(writer.stored).toString() + writer.written : writer.written;
}

module.exports = { read, write, text, other, describe, tooLarge };
