// Writes the tagged JSON of the runner protocol.
import { text } from "./text.js";
/** @import { Wire } from "./wire.js" */

/** Journals hold these strings, so every target escapes the same characters. @param {string} value */
export function jsonString(value) {
  return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

/** @param {Wire} wire */
export function toTagged(wire) {
  const written = [];
  /** @type {(Wire | string)[]} What is still to be written, from the end. */
  const pending = [wire];
  for (let next; (next = pending.pop()) !== undefined; ) {
    if (typeof next === "string") {
      written.push(next);
      continue;
    }
    const { kind, value, parts, names } = next;
    if (kind === "null" || kind === "a boolean") written.push(String(value));
    else if (kind === "a number") written.push(`{"n":"${Object.is(value, -0) ? "-0" : value}"}`);
    else if (kind === "a string") written.push(`{"s":${jsonString(value)}}`);
    else if (kind === "a word") written.push(`{"w":${jsonString(names[0])},"v":${jsonString(value)}}`);
    else {
      written.push(kind === "a list" ? '{"l":[' : kind === "a record" ? '{"r":[' : `{"v":${jsonString(value)},"f":[`);
      pending.push("]}");
      for (let i = parts.length - 1; i >= 0; i--) {
        if (kind === "a list") pending.push(parts[i]);
        else pending.push("]", parts[i], `[${jsonString(names[i])},`);
        if (i > 0) pending.push(",");
      }
    }
  }
  return text(written.join(""));
}
