// What numbers need beyond the language's own operators.
import { fail } from "./failure.js";
import { text } from "./text.js";
/** @import { Text } from "./text.js" */

/** @param {number} rate @param {number} amount */
export function percent(rate, amount) {
  return (rate / 100) * amount + 0;
}

/** @param {number} x @param {number} low @param {number} high */
export function inRange(x, low, high) {
  return x >= low && x <= high && x === Math.trunc(x);
}

export const NUMERAL = /^[+-]?([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][+-]?[0-9]+)?$/;

/** The language trims the same blanks as flang. @param {Text} numeral */
export function toNumber(numeral) {
  return Number(numeral.toString());
}

/** Why a text is no number, or "". @param {Text} numeral */
export function numeralFault(numeral) {
  const given = numeral.toString();
  if (!NUMERAL.test(given.trim())) return text(`${showQuoted(given)} is not a decimal numeral`);
  return Number.isFinite(Number(given)) ? "" : text(`${showQuoted(given)} is too large for a number`);
}

/** @param {Text} numeral @param {string} site */
export function needNumeral(numeral, site) {
  const fault = numeralFault(numeral);
  if (fault !== "") fail("FLANG_BUILTIN_ARGS", fault.toString(), site);
}

// Controls, blanks, format characters, those for private use, and non-characters.
// Every target has this list, so that the text depends on no version of Unicode.
const UNPRINTABLE = [
  [0x0, 0x1f], [0x7f, 0xa0], [0xad, 0xad], [0x600, 0x605], [0x61c, 0x61c], [0x6dd, 0x6dd], [0x70f, 0x70f],
  [0x890, 0x891], [0x8e2, 0x8e2], [0x1680, 0x1680], [0x180e, 0x180e], [0x2000, 0x200f], [0x2028, 0x202f],
  [0x205f, 0x206f], [0x3000, 0x3000], [0xd7fc, 0xf8ff], [0xfdd0, 0xfdef], [0xfeff, 0xfeff], [0xffef, 0xfffb],
  [0x110bd, 0x110bd], [0x110cd, 0x110cd], [0x13430, 0x1343f], [0x1bca0, 0x1bca3], [0x1d173, 0x1d17a],
  [0x323b0, 0xe00ff], [0xe01f0, 0x10ffff],
];

/** Quotes a string for a message, with an escape for all that does not print. @param {string} given */
function showQuoted(given) {
  const escaped = given.replace(/["\\]|[^ -~]/gu, (character) => {
    const short = '\x07\b\f\n\r\t\v"\\'.indexOf(character);
    if (short >= 0) return `\\${'abfnrtv"\\'[short]}`;
    const point = Number(character.codePointAt(0));
    const isListed = UNPRINTABLE.some(([low, high]) => low <= point && point <= high);
    if (!isListed && (point & 0xfffe) !== 0xfffe) return character;
    const [letter, width] = point < 0x80 ? ["x", 2] : point < 0x10000 ? ["u", 4] : ["U", 8];
    return `\\${letter}${point.toString(16).padStart(width, "0")}`;
  });
  return `"${escaped}"`;
}
