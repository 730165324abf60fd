// Finds the function that a call names, however the student has spelt or exported it.
const { sources, asked, failures, load, lookUp } = require("./modules.cjs");

/** @typedef {{ label: string, owner?: unknown, found: Function, source: import("./modules.cjs").Source }} Candidate */

class Unclear extends Error {}

/** The same for names that differ only in letter case and inner underscores. @param {string} name @returns {string} */
const key = (name) => name.replace(/(?<=[^_])_+(?=[^_])/g, "").toLowerCase();
/** @param {string} names @returns {string[]} */
const words = (names) => names.split(" ").filter(Boolean);
/** @param {unknown} value @returns {boolean} */
const hasMembers = (value) => Object(value) === value;

/** @param {Candidate[]} all @returns {Candidate | undefined} */
function only(all) {
  // A file that wraps another's function of the same name is the one that the student would run.
  const outer = all.filter(({ source }) => !source.is_imported);
  const best = outer.length ? outer : all;
  // Copies of one function, in several files, are no rivals.
  if (best.some(({ found }) => found !== best[0].found && String(found) !== String(best[0].found))) {
    const labels = best.map(({ label, source }) => `\`${label}\` in ${source.path}`);
    throw new Unclear(`The call could mean ${labels.join(" or ")}.`);
  }
  return best[0];
}

/** The functions of an object that are its own, or its class's. @returns {Candidate[]} */
function members(source, label, owner, matches, holder = owner) {
  const names = hasMembers(holder) ? Object.getOwnPropertyNames(holder).filter(matches) : [];
  const all = names.map((name) => ({ label: `${label}.${name}`, owner, found: owner[name], source }));
  return all.filter(({ found }) => typeof found === "function");
}

/** @returns {[string, any][]} what a file exports, and its variables that may have such a member */
function holders(source, matches) {
  const names = Object.entries(source.owners).flatMap(([name, owners]) => (matches(name) ? words(owners) : []));
  const exported = hasMembers(source.exports) ? Object.entries(source.exports) : [];
  const all = [...names.map((name) => [name, lookUp(source, name)]), ["exports", source.exports], ...exported];
  return all.filter(([, value], at) => all.findIndex((other) => other[1] === value) === at);
}

/** @typedef {(source: Candidate["source"], matches: (name: string) => boolean) => Candidate[]} Search */

/** @type {Search} */
function free(source, matches) {
  const names = words(source.defined).filter(matches);
  const all = names.map((label) => ({ label, found: lookUp(source, label), source }));
  // What is exported may be the function with a cache round it, or another under this name.
  const exported = members(source, "exports", source.exports, matches);
  return exported.length ? exported : all.filter(({ found }) => typeof found === "function");
}

/** @type {Search} */
function unbound(source, matches) {
  return holders(source, matches).flatMap(([label, owner]) => members(source, label, owner, matches));
}

/** @type {Search} */
function methods(source, matches) {
  return holders(source, matches).flatMap(([label, kind]) => {
    // A field is there only once the object is made.
    const fields = () => String(kind).match(/^class\b/.test(kind) ? /[\w$]+(?=\s*=)/g : /(?<=this\.)[\w$]+/g) ?? [];
    if (typeof kind !== "function" || !kind.prototype) return [];
    if (!Object.getOwnPropertyNames(kind.prototype).some(matches) && (kind.length || !fields().some(matches))) return [];
    try {
      const made = new kind();
      const own = members(source, label, made, matches);
      return own.length ? own : members(source, label, made, matches, kind.prototype);
    } catch (error) {
      if (!kind.length) failures.push({ error });
      return [];
    }
  });
}

/** A default export that has no name of its own, or has the one that is wanted. @type {Search} */
function nameless(source, matches) {
  const found = source.exports?.default ?? source.exports;
  const fits = typeof found === "function" && (["", "default"].includes(found.name) || matches(found.name));
  return fits && !/^class\b/.test(String(found)) ? [{ label: "the default export", found, source }] : [];
}

/** @param {string} wanted @returns {Promise<Candidate | undefined>} */
async function find(wanted) {
  const isExact = (name) => name === wanted;
  const isAlike = (name) => key(name) === key(wanted);
  const defined = sources.flatMap((source) => words(source.defined));
  for (const name of defined.filter(defined.includes(wanted) ? isExact : isAlike)) asked.add(name);
  if (asked.size === 1) asked.add("exports");
  for (const [name, owners] of sources.flatMap((source) => Object.entries(source.owners))) {
    if (isAlike(name)) for (const owner of words(owners)) asked.add(owner);
  }
  const likely = sources.filter((source) => words(source.defined).includes(wanted));
  for (const group of [likely, sources]) {
    for (const source of group) await load(source);
    for (const search of group === likely ? [free] : [free, unbound, methods, nameless]) {
      for (const matches of group === likely ? [isExact] : [isExact, isAlike]) {
        const found = only(group.flatMap((source) => search(source, matches)));
        if (found) return found;
      }
    }
  }
  return undefined;
}

module.exports = { find, words, Unclear };
