// SHA-256, after FIPS 180-4. A browser's own digest is asynchronous, so a pure function cannot use it.
/** @import { Text } from "./text.js" */

/**
 * The first 32 bits of the fraction of a root of each of the first primes.
 * @param {number} count @param {bigint} degree
 */
function rootBits(count, degree) {
  /** @type {bigint[]} */
  const primes = [];
  for (let n = 2n; primes.length < count; n++) {
    if (primes.every((prime) => n % prime !== 0n)) primes.push(n);
  }
  return Int32Array.from(primes, (prime) => {
    let root = 0n;
    for (let bit = 1n << 36n; bit > 0n; bit >>= 1n) {
      if ((root | bit) ** degree <= prime << (32n * degree)) root |= bit;
    }
    return Number(BigInt.asIntN(32, root));
  });
}

/** @type {{initial: Int32Array, rounds: Int32Array} | undefined} */
let hashConstants;

/** @param {number} x @param {number} count */
function turn(x, count) {
  return (x >>> count) | (x << (32 - count));
}

/** The digest of the text's UTF-8, in hexadecimal. @param {Text} subject */
export function hash(subject) {
  const { initial, rounds } = (hashConstants ??= { initial: rootBits(8, 2n), rounds: rootBits(64, 3n) });
  const bytes = new TextEncoder().encode(subject.toString());
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  const message = new DataView(padded.buffer);
  message.setBigUint64(padded.length - 8, BigInt(bytes.length) * 8n);
  const state = initial.slice();
  const w = new Int32Array(64);
  for (let block = 0; block < padded.length; block += 64) {
    let [a, b, c, d, e, f, g, h] = state;
    for (let i = 0; i < 64; i++) {
      if (i < 16) {
        w[i] = message.getInt32(block + 4 * i);
      } else {
        const x = w[i - 15];
        const y = w[i - 2];
        w[i] = w[i - 16] + (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) + w[i - 7] + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10));
      }
      const first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + rounds[i] + w[i];
      const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }
    [a, b, c, d, e, f, g, h].forEach((part, i) => (state[i] += part));
  }
  return Array.from(state, (part) => (part >>> 0).toString(16).padStart(8, "0")).join("");
}
