// The limits on steps and depth, and recursion that takes none of the engine's stack.
import { fail } from "./failure.js";

/** @typedef {{steps: number, depth: number}} Limits */
/** @typedef {Generator<unknown, any, any>} Walk A call that yields each call it makes, for the result. */

export const MAX_DEPTH = 250_000;

export class Meter {
  /** @param {Limits} limits */
  constructor(limits, left = limits.steps) {
    this.limits = limits;
    this.left = left;
  }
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

/** @param {number} depth */
export function deeper(depth) {
  if (depth <= 1) fail("FLANG_RECURSION_LIMIT", "calls nest deeper than the limit");
  return depth - 1;
}

/** @param {Meter} meter */
export function step(meter) {
  if (--meter.left < 0) fail("FLANG_RECURSION_LIMIT", "the evaluation takes more steps than the limit");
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
