// Untyped values on their way in or out. Reading one of another kind fails, and names the place.
import { fail } from "./failure.js";
import { items, listOf } from "./list.js";
import { text, toText } from "./text.js";
/** @import { List } from "./list.js" */
/** @import { Text } from "./text.js" */
/** @import { Numeric, Word } from "./word.js" */

/** @typedef {"null" | "a boolean" | "a number" | "a string" | "a word" | "a list" | "a record" | "a variant"} Kind */

export class Wire {
  /**
   * @param {Kind} kind As messages say it.
   * @param {any} value A scalar, a variant's name or a word's digits.
   * @param {Wire[]} parts A list's items, or the values of the fields.
   * @param {string[]} names Those of the fields, or that of a word's type.
   */
  constructor(kind, value = null, parts = [], names = []) {
    this.kind = kind;
    this.value = value;
    this.parts = parts;
    this.names = names;
  }

  /** @param {Kind} wanted @param {string} place */
  expect(wanted, place) {
    if (this.kind !== wanted) fail("FLANG_TYPE", `${place}: expected ${wanted}, got ${this.kind}`);
    return this;
  }
}

/** @typedef {(wire: Wire, place: string) => any} Reader */

/** @type {Reader} */
export const nullFromWire = (wire, place) => wire.expect("null", place).value;
/** @type {Reader} */
export const booleanFromWire = (wire, place) => wire.expect("a boolean", place).value;
/** @type {Reader} */
export const numberFromWire = (wire, place) => wire.expect("a number", place).value;
/** @type {Reader} */
export const textFromWire = (wire, place) => text(wire.expect("a string", place).value);
/** @type {Reader} */
export const listFromWire = (wire, place) => listOf(wire.expect("a list", place).parts.slice());
/** @type {Reader} */
export const wireVariant = (wire, place) => text(wire.expect("a variant", place).value);

/** @param {Word} word @param {Wire} wire @param {string} place */
export function wordFromWire(word, wire, place) {
  const { value, names } = wire.expect("a word", place);
  if (!(names[0] === word.name && /^[+-]?[0-9]+$/.test(value) && word.holds(BigInt(value)))) {
    fail("FLANG_TYPE", `${place}: expected ${word.name}, got ${names[0]} ${value}`);
  }
  return word.convert(BigInt(value));
}

export const nullToWire = () => new Wire("null");
/** @param {boolean} value */
export const booleanToWire = (value) => new Wire("a boolean", value);
/** @param {number} value */
export const numberToWire = (value) => new Wire("a number", value);
/** @param {Text} value */
export const textToWire = (value) => new Wire("a string", value.toString());
/** @param {List} list */
export const listToWire = (list) => new Wire("a list", null, items(list));
/** @param {Word} word @param {Numeric} value */
export const wordToWire = (word, value) => new Wire("a word", String(value), [], [word.name]);
export const newWireRecord = () => new Wire("a record");
/** @param {string} name */
export const newWireVariant = (name) => new Wire("a variant", name);

/** Adds a field to a wire that nothing else holds. @param {Wire} wire @param {string} name @param {Wire} value */
export function wireWith(wire, name, value) {
  wire.names.push(name);
  wire.parts.push(value);
  return wire;
}

/** @param {Wire} wire */
export const wireIsNull = (wire) => wire.kind === "null";
/** @param {Wire} wire */
export const wireIsScalar = ({ kind }) => kind !== "a list" && kind !== "a record" && kind !== "a variant";
/** @param {Wire} wire @param {string} name */
export const wireHas = (wire, name) => wire.names.includes(name);
/** @param {Wire} wire */
export const wireToText = (wire) => text(toText(wire.value));

/** @param {Wire} wire @param {string} name @param {string} place */
export function wireField(wire, name, place) {
  return wire.parts[wire.names.indexOf(name)] ?? fail("FLANG_TYPE", `${place} is missing`);
}

/** @param {Wire} wire @param {string} place @param {string[]} allowed */
export function needRecord(wire, place, ...allowed) {
  needFields(wire.expect("a record", place), place, ...allowed);
}

/** @param {Wire} wire @param {string} place @param {string[]} allowed */
export function needFields(wire, place, ...allowed) {
  for (const name of wire.names) {
    if (!allowed.includes(name)) fail("FLANG_TYPE", `${place}: its type has no field ${name}`);
  }
}

/** The order of fields does not count. @param {Wire} left @param {Wire} right */
export function wireSame(left, right) {
  const pending = [[left, right]];
  for (const [a, b] of pending) {
    if (a.kind !== b.kind || !Object.is(a.value, b.value) || a.parts.length !== b.parts.length) return false;
    if (!a.names.every((name) => b.names.includes(name))) return false;
    a.parts.forEach((part, i) => pending.push([part, b.parts[a.kind === "a list" ? i : b.names.indexOf(a.names[i])]]));
  }
  return true;
}
