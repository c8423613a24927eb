// Failures, and the guards of contracts and measures.
//
// An operation that can fail comes in two parts: the operation, which assumes its condition, and a
// `need` function, which tests it and takes the label of its site.
//
// The runtime's files are joined into one scope, so their names must differ. An import takes one
// line, and only a declaration is exported.

/** Ends an evaluation. Its code is stable; its message is for people. */
export class Failure extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.name = "Failure";
    this.code = code;
  }
}

/** @param {string} code @param {string} message @returns {never} */
export function fail(code, message, site = "") {
  // A file's name cannot start with a slash, so that marks the audit of a proved site.
  if (site.startsWith("/")) fail("FLANG_UNSOUND", message, site.slice(1));
  throw new Failure(code, site === "" ? message : `${message} (at ${site})`);
}

/** Names the engine's own limits. Any other error is the compiler's fault. @param {unknown} cause */
export function asFailure(cause) {
  if (cause instanceof Failure) return cause;
  if (cause instanceof Error && /call stack|too much recursion/.test(cause.message)) {
    return new Failure("FLANG_RECURSION_LIMIT", "calls nest deeper than the stack allows");
  }
  if (cause instanceof RangeError && /Invalid (string|array) length/.test(cause.message)) {
    return new Failure("FLANG_MEMORY", "a string or a list is too long");
  }
  if (cause instanceof RangeError && /BigInt (size|is too large)/.test(cause.message)) {
    return new Failure("FLANG_MEMORY", "an exact number is too large");
  }
  return new Failure("FLANG_INTERNAL", cause instanceof Error ? `${cause.stack}` : String(cause));
}

/** The code that a handler failed with. No supervisor may hide a fault of ours. @param {unknown} cause */
export function caught(cause) {
  const { code } = asFailure(cause);
  if (code === "FLANG_UNSOUND" || code === "FLANG_INTERNAL") throw cause;
  return code;
}

/** @param {boolean} holds @param {string} code @param {string} message @param {string} site */
export function need(holds, code, message, site) {
  if (!holds) fail(code, message, site);
}

/** @param {number} current @param {number} next @param {string} call @param {string} site */
export function needFall(current, next, call, site) {
  if (!(next < current)) failMeasure(current, next, call, site);
}

/** @param {number} current @param {number} next @param {string} call @param {string} site */
export function needCountdown(current, next, call, site) {
  if (!(next < current && next >= 0 && Number.isInteger(next))) failMeasure(current, next, call, site);
}

/** @param {number} current @param {number} next @param {string} call @param {string} site */
function failMeasure(current, next, call, site) {
  const fault = !(next < current) ? "does not fall" : next < 0 ? "becomes negative" : "is not whole";
  fail("FLANG_MEASURE", `${call} ${fault}: from ${current} to ${next}`, site);
}
