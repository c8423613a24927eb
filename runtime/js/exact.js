// The arithmetic of exact integers, on BigInt. One is a list of digits in base 2^22, lowest first, with no high
// zero. Two digits are eleven hexadecimal ones, which BigInt reads and writes in linear time.
import { items, listOf } from "./list.js";
/** @import { List } from "./list.js" */

const DIGIT_BASE = 2 ** 22;

/** @param {List} list */
function fromDigits(list) {
  const digits = items(list);
  if (digits.length <= 2) return BigInt((digits[0] ?? 0) + (digits[1] ?? 0) * DIGIT_BASE);
  let hex = "0x";
  for (let i = (digits.length - 1) & ~1; i >= 0; i -= 2) {
    hex += (digits[i] + (digits[i + 1] ?? 0) * DIGIT_BASE).toString(16).padStart(11, "0");
  }
  return BigInt(hex);
}

/** @param {bigint} number */
function toDigits(number) {
  const hex = number.toString(16);
  const digits = [];
  for (let end = hex.length; end > 0; end -= 11) {
    const pair = parseInt(hex.slice(Math.max(0, end - 11), end), 16);
    digits.push(pair % DIGIT_BASE, Math.floor(pair / DIGIT_BASE));
  }
  while (digits.at(-1) === 0) digits.pop();
  return listOf(digits);
}

/** @param {(a: bigint, b: bigint) => bigint} operate @returns {(a: List, b: List) => List} */
function onDigits(operate) {
  return (a, b) => toDigits(operate(fromDigits(a), fromDigits(b)));
}

export const exactSum = onDigits((a, b) => a + b);
export const exactDifference = onDigits((a, b) => a - b);
export const exactProduct = onDigits((a, b) => a * b);
export const exactQuotient = onDigits((a, b) => a / b);
export const exactRemainder = onDigits((a, b) => a % b);
export const exactCommonFactor = onDigits((a, b) => {
  while (b !== 0n) [a, b] = [b, a % b];
  return a;
});
