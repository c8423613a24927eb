// The limits on steps and depth, and recursion that takes none of the engine's stack.
import { fail } from "./failure.js";

/** @typedef {{steps: number, depth: number}} Limits */
/** @typedef {Generator<unknown, any, any>} Walk A call that yields each call it makes, for the result. */

export const MAX_DEPTH = 1_000_000;

// The limit of the evaluation in progress, for its message: a call knows only the depth that is left.
let depthLimit = MAX_DEPTH;

export class Meter {
  /** @param {Limits} limits */
  constructor(limits, left = limits.steps) {
    this.limits = limits;
    this.left = left;
  }
}

/** The meter of a call from outside. @param {Limits} limits */
export function firstMeter(limits) {
  depthLimit = Math.max(0, Math.min(limits.depth, MAX_DEPTH));
  return new Meter(limits);
}

/** @param {Meter} meter */
export function freshMeter(meter) {
  return new Meter(meter.limits);
}

/** Allows one turn of a process exactly so many steps. @param {number} steps */
export function turnMeter(steps) {
  return new Meter({ steps: 1_000_000, depth: 10_000 }, Math.trunc(steps));
}

/** @param {Meter} meter */
export function isSpent(meter) {
  return meter.left < 0;
}

/** @param {Meter} meter */
export function fullDepth(meter) {
  return Math.min(meter.limits.depth, MAX_DEPTH);
}

/** @param {number} depth @param {string} name The calling function. A walk over a value has no name. */
export function deeper(depth, name) {
  if (depth <= 1) failDepth(name);
  return depth - 1;
}

/** @param {string} name @returns {never} */
function failDepth(name) {
  if (name === "") fail("FLANG_RECURSION_LIMIT", `a value nests deeper than ${MAX_DEPTH}`);
  const advice = `--max-depth sets it, up to ${MAX_DEPTH}`;
  fail("FLANG_RECURSION_LIMIT", `calls nest deeper than the limit of ${depthLimit}, in «${name}»; ${advice}`);
}

/** @param {Meter} meter @param {string} name */
export function step(meter, name) {
  if (--meter.left < 0) failSteps(meter.limits.steps, name);
}

/** @param {number} limit @param {string} name @returns {never} */
function failSteps(limit, name) {
  const advice = "--max-steps sets it";
  fail("FLANG_RECURSION_LIMIT", `the evaluation takes more steps than the limit of ${limit}, in «${name}»; ${advice}`);
}

/** Runs a recursion with its callers on the heap. @param {Walk} walk @returns {any} */
export function unwind(walk) {
  const callers = [];
  for (let result; ; ) {
    const { done, value } = walk.next(result);
    if (done) {
      const caller = callers.pop();
      if (caller === undefined) return value;
      walk = caller;
      result = value;
    } else {
      callers.push(walk);
      walk = /** @type {Walk} */ (value);
    }
  }
}

/**
 * Computes a constant at its first use. A failure keeps nothing, so it happens at every use.
 * @template T
 * @param {() => T} compute
 */
export function kept(compute) {
  /** @type {T | undefined} */
  let value;
  return () => (value === undefined ? (value = compute()) : value);
}
