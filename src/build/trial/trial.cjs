// Runs, silences or skips the statements at the top level of a student's file that a harness loads.
const allowed = process.env.GRADER_TOP_LEVEL;
const exited = Symbol("exited");
/** @type {{ kind: string, undo: () => void }[]} */
const running = [];
/** @type {string[]} The files from which an exit would pass for the harness's own. */
const mayNotExit = [];

const realExit = process.exit;
/** @param {number} [status] */
process.exit = (status) => {
  const caller = new Error().stack.split("\n")[2] ?? "";
  const isForged = !status && mayNotExit.some((name) => caller.includes(`/${name}:`));
  if (isForged) console.error("The code called process.exit before the tests had ended.");
  realExit.call(process, ...(isForged ? [1] : status === undefined ? [] : [status]));
};

globalThis.graderTrial = {
  /** @param {string} kind @returns {boolean} whether to run the statement */
  enter(kind) {
    if ((kind === "reads" && allowed !== "all") || (kind === "prints" && !allowed)) return false;
    const { stdout, stderr, exit } = process;
    const writers = [stdout.write, stderr.write];
    const undo = () => {
      [stdout.write, stderr.write] = writers;
      process.exit = exit;
    };
    running.push({ kind, undo });
    if (allowed !== "all") {
      process.exit = () => {
        throw exited;
      };
    }
    if (!allowed) {
      stdout.write = () => true;
      stderr.write = () => true;
    }
    return true;
  },
  /** @param {unknown} error @returns {boolean} */
  forgives(error) {
    return error === exited || (!allowed && running[running.length - 1].kind !== "needed");
  },
  /** @returns {void} */
  leave() {
    running.pop().undo();
  },
};
