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

/** Quotes a string for a message, with an escape for all that does not print. @param {string} given */
function showQuoted(given) {
  const escaped = given.replace(/["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (character) => {
    const short = '\x07\b\f\n\r\t\v"\\'.indexOf(character);
    if (short >= 0) return `\\${'abfnrtv"\\'[short]}`;
    const point = Number(character.codePointAt(0));
    const [letter, width] = point < 0x80 ? ["x", 2] : point < 0x10000 ? ["u", 4] : ["U", 8];
    return `\\${letter}${point.toString(16).padStart(width, "0")}`;
  });
  return `"${escaped}"`;
}
