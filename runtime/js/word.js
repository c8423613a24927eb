// Machine words: numbers up to 32 bits, and bigints at 64. Their arithmetic wraps; the guards say
// whether it would.
import { fail } from "./failure.js";

/** @typedef {number | bigint} Numeric */

/** What every type of word has. Each kind adds its own arithmetic. */
export class Word {
  /** @param {boolean} signed @param {number} bits */
  constructor(signed, bits) {
    this.signed = signed;
    this.bits = bits;
    this.name = `${signed ? "i" : "u"}${bits}`;
    this.least = this.convert(signed ? -(1n << BigInt(bits - 1)) : 0n);
    this.greatest = this.convert((1n << BigInt(signed ? bits - 1 : bits)) - 1n);
  }

  /** @param {Numeric} value */
  convert(value) {
    return this.bits === 64 ? BigInt(value) : Number(value) + 0;
  }

  /** @param {Numeric} value */
  holds(value) {
    return value >= this.least && value <= this.greatest && (typeof value === "bigint" || Number.isInteger(value));
  }

  /** @param {Numeric} value @param {string} site */
  needConversion(value, site) {
    if (!this.holds(value)) failConversion(value, site);
  }

  /** @param {any} a @param {any} b @param {string} site */
  needPlus(a, b, site) {
    if (!this.holds(a + b)) this.overflow(a, "plus", b, site);
  }

  /** @param {any} a @param {any} b @param {string} site */
  needMinus(a, b, site) {
    if (!this.holds(a - b)) this.overflow(a, "minus", b, site);
  }

  /** A product of numbers rounds only far outside the range. @param {any} a @param {any} b @param {string} site */
  needTimes(a, b, site) {
    if (!this.holds(a * b)) this.overflow(a, "times", b, site);
  }

  /** @param {Numeric} a @param {Numeric} b @param {string} site */
  needDivide(a, b, site) {
    if (Number(b) === 0 || (Number(b) === -1 && a === this.least)) this.overflow(a, "divided by", b, site);
  }

  /** @param {Numeric} a @param {Numeric} b @param {string} site */
  needModulo(a, b, site) {
    if (Number(b) === 0) this.overflow(a, "modulo", b, site);
  }

  /** @param {Numeric} a @param {string} operator @param {Numeric} b @param {string} site */
  overflow(a, operator, b, site) {
    fail("FLANG_OVERFLOW", `${a} ${operator} ${b} is no ${this.name}`, site);
  }

  /** A count modulo the width. @param {Numeric} count */
  turns(count) {
    return typeof count === "bigint" ? Number(count % BigInt(this.bits)) : count % this.bits;
  }
}

/** @typedef {(a: number, b: number) => number} Short */
/** @typedef {(a: number, count: Numeric) => number} ShortMove */

class ShortWord extends Word {
  /** @param {number} x */
  wrap(x) {
    const spare = 32 - this.bits;
    return this.signed ? (x << spare) >> spare : (x << spare) >>> spare;
  }

  /** @param {number} a @param {number} left */
  rotate(a, left) {
    const spare = 32 - this.bits;
    return this.wrap((a << left) | (((a << spare) >>> spare) >>> (this.bits - left)));
  }

  /** @type {Short} */ plus(a, b) { return this.wrap(a + b); }
  /** @type {Short} */ minus(a, b) { return this.wrap(a - b); }
  /** @type {Short} */ times(a, b) { return this.wrap(Math.imul(a, b)); }
  /** @type {Short} */ divide(a, b) { return this.wrap(a / b); }
  /** @type {Short} */ modulo(a, b) { return this.wrap(a % b); }
  /** @type {Short} */ highProduct(a, b) { return Number((BigInt(a) * BigInt(b)) >> BigInt(this.bits)); }
  /** @type {Short} */ bitAnd(a, b) { return this.wrap(a & b); }
  /** @type {Short} */ bitOr(a, b) { return this.wrap(a | b); }
  /** @type {Short} */ bitXor(a, b) { return this.wrap(a ^ b); }
  /** @param {number} a */ bitNot(a) { return this.wrap(~a); }
  /** @type {ShortMove} */ shiftLeft(a, count) { return this.wrap(a << Number(count)); }
  /** @type {ShortMove} */ shiftRight(a, count) { return this.signed ? a >> Number(count) : a >>> Number(count); }
  /** @type {ShortMove} */ rotateLeft(a, count) { return this.rotate(a, this.turns(count)); }
  /** @type {ShortMove} */ rotateRight(a, count) { return this.rotate(a, this.bits - this.turns(count)); }
}

/** @typedef {(a: bigint, b: bigint) => bigint} Long */
/** @typedef {(a: bigint, count: Numeric) => bigint} LongMove */

class LongWord extends Word {
  /** @param {bigint} x */
  wrap(x) {
    return this.signed ? BigInt.asIntN(64, x) : BigInt.asUintN(64, x);
  }

  /** @param {bigint} a @param {number} left */
  rotate(a, left) {
    return this.wrap((a << BigInt(left)) | (BigInt.asUintN(64, a) >> BigInt(64 - left)));
  }

  /** @type {Long} */ plus(a, b) { return this.wrap(a + b); }
  /** @type {Long} */ minus(a, b) { return this.wrap(a - b); }
  /** @type {Long} */ times(a, b) { return this.wrap(a * b); }
  /** @type {Long} */ divide(a, b) { return this.wrap(a / b); }
  /** @type {Long} */ modulo(a, b) { return a % b; }
  /** @type {Long} */ highProduct(a, b) { return (a * b) >> 64n; }
  /** @type {Long} */ bitAnd(a, b) { return a & b; }
  /** @type {Long} */ bitOr(a, b) { return a | b; }
  /** @type {Long} */ bitXor(a, b) { return a ^ b; }
  /** @param {bigint} a */ bitNot(a) { return this.wrap(~a); }
  /** @type {LongMove} */ shiftLeft(a, count) { return this.wrap(a << BigInt(count)); }
  /** @type {LongMove} */ shiftRight(a, count) { return a >> BigInt(count); }
  /** @type {LongMove} */ rotateLeft(a, count) { return this.rotate(a, this.turns(count)); }
  /** @type {LongMove} */ rotateRight(a, count) { return this.rotate(a, 64 - this.turns(count)); }
}

export const u8 = new ShortWord(false, 8);
export const u16 = new ShortWord(false, 16);
export const u32 = new ShortWord(false, 32);
export const u64 = new LongWord(false, 64);
export const i8 = new ShortWord(true, 8);
export const i16 = new ShortWord(true, 16);
export const i32 = new ShortWord(true, 32);
export const i64 = new LongWord(true, 64);

/** Guards the conversion of a word to a number. @param {Numeric} value @param {string} site */
export function needConversion(value, site) {
  if (!Number.isSafeInteger(Number(value))) failConversion(value, site);
}

/** @param {Numeric} value @param {string} site */
function failConversion(value, site) {
  fail("FLANG_OVERFLOW", `${value} is out of range for the conversion`, site);
}

/** @param {Numeric} count @param {number} greatest @param {string} site */
export function needCount(count, greatest, site) {
  if (!(count >= 0 && count <= greatest && Number.isInteger(Number(count)))) {
    fail("FLANG_BUILTIN_ARGS", `a word cannot be moved by ${count} bits`, site);
  }
}
