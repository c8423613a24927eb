// Strings counted in code points. A text is a plain string exactly when it has no surrogates.
import { fail } from "./failure.js";
import { items, listOf } from "./list.js";
/** @import { List } from "./list.js" */

/** @typedef {string | Wide} Text */

/** A text with a character beyond U+FFFF. */
export class Wide {
  /**
   * @param {string} units
   * @param {number} length In code points.
   * @param {Int32Array | null} offsets Where the code points start in the text that this is cut from.
   * @param {number} start The first of those that is this text's.
   */
  constructor(units, length, offsets = null, start = 0) {
    this.units = units;
    this.length = length;
    this.offsets = offsets;
    this.start = start;
  }

  toString() {
    return this.units;
  }

  /** @param {number} from @param {number} to @returns {Text} */
  slice(from, to) {
    const offsets = (this.offsets ??= this.index());
    const origin = offsets[this.start];
    const units = this.units.slice(offsets[this.start + from] - origin, offsets[this.start + to] - origin);
    return units.length === to - from ? units : new Wide(units, to - from, offsets, this.start + from);
  }

  index() {
    const offsets = new Int32Array(this.length + 1);
    for (let i = 0; i < this.length; i++) {
      offsets[i + 1] = offsets[i] + (isSurrogate(this.units.charCodeAt(offsets[i])) ? 2 : 1);
    }
    return offsets;
  }
}

/** @param {number} unit */
function isSurrogate(unit) {
  return unit >= 0xd800 && unit <= 0xdfff;
}

/** Wraps a well-formed string. @param {string} units @returns {Text} */
export function text(units) {
  const pairs = units.match(/[\ud800-\udbff]/g);
  return pairs === null ? units : new Wide(units, units.length - pairs.length);
}

/** @param {Text} a @param {Text} b */
export function textSame(a, b) {
  return typeof a === "string" ? a === b : typeof b !== "string" && a.units === b.units;
}

/** @param {Text} subject */
export function textHead(subject) {
  return typeof subject === "string" ? subject[0] : fromCode(code(subject));
}

/** @param {Text} subject */
export function textTail(subject) {
  return subject.slice(1, subject.length);
}

/** @param {Text} subject @param {number} position @param {number} base */
export function textItem(subject, position, base) {
  const offset = position - base;
  return typeof subject === "string" ? subject[offset] : subject.slice(offset, offset + 1);
}

/** @param {Text} subject @param {number} from @param {number} to @param {number} base */
export function substring(subject, from, to, base) {
  return subject.slice(from - base, to);
}

/** @param {Text[]} pieces @returns {Text} */
export function concat(...pieces) {
  let units = "";
  let length = 0;
  for (const piece of pieces) {
    units += typeof piece === "string" ? piece : piece.units;
    length += piece.length;
  }
  return units.length === length ? units : new Wide(units, length);
}

/** @param {List} pieces @param {Text} separator */
export function join(pieces, separator) {
  return text(items(pieces).join(separator.toString()));
}

/** @param {Text} subject @param {Text} separator */
export function split(subject, separator) {
  const pieces = subject.toString().split(separator.toString());
  return listOf(typeof subject === "string" ? pieces : pieces.map(text));
}

/** @param {Text} subject */
export function decompose(subject) {
  return listOf(typeof subject === "string" ? subject.split("") : Array.from(subject.units, text));
}

/** @param {Text} subject @param {Text} part */
export function contains(subject, part) {
  return subject.toString().includes(part.toString());
}

/** @param {Text} subject @param {Text} prefix */
export function beginsWith(subject, prefix) {
  return subject.toString().startsWith(prefix.toString());
}

/** Orders by code point, where the language's `<` goes by unit. @param {Text} left @param {Text} right */
export function compare(left, right) {
  const a = left.toString();
  const b = right.toString();
  if (a === b) return 0;
  if (typeof left === "string" && typeof right === "string") return a < b ? -1 : 1;
  let i = 0;
  while (a.charCodeAt(i) === b.charCodeAt(i)) i++;
  return (a.codePointAt(i) ?? -1) < (b.codePointAt(i) ?? -1) ? -1 : 1;
}

/** @param {Text} subject */
export function code(subject) {
  return typeof subject === "string" ? subject.charCodeAt(0) : Number(subject.units.codePointAt(0));
}

/** @param {number} point @returns {Text} */
export function fromCode(point) {
  return point < 0x10000 ? String.fromCharCode(point) : new Wide(String.fromCodePoint(point), 1);
}

/** Booleans and null are spelled in Russian whatever the program's keywords. @param {unknown} scalar */
export function toText(scalar) {
  return scalar === null ? "ничто" : scalar === true ? "да" : scalar === false ? "нет" : String(scalar);
}

/** @param {Text} subject @param {number} from @param {number} to @param {number} base @param {string} site */
export function needSubstring({ length }, from, to, base, site) {
  if (!(Number.isInteger(from) && Number.isInteger(to) && from >= base && from - base <= to && to <= length)) {
    fail("FLANG_BUILTIN_ARGS", `there is no substring from ${from} to ${to} in a length of ${length}`, site);
  }
}

/** @param {number} point @param {string} site */
export function needCode(point, site) {
  if (!Number.isInteger(point) || point < 0 || point > 0x10ffff || isSurrogate(point)) {
    fail("FLANG_BUILTIN_ARGS", `no character has the code ${point}`, site);
  }
}
