// Checks and converts the values of the typed API, as descriptions of their types direct.
import { asFailure, fail } from "./failure.js";
import { MAX_DEPTH, firstMeter, kept, unwind } from "./limits.js";
import { items, listOf } from "./list.js";
import { numberList } from "./number-list.js";
import { text } from "./text.js";
import { Wire, booleanToWire, newWireRecord, nullToWire, numberToWire, textToWire, wireWith } from "./wire.js";
import { Word } from "./word.js";
/** @import { Limits, Meter, Walk } from "./limits.js" */

/** @typedef {"number" | "string" | "boolean" | "null" | Word} Scalar */
/** @typedef {Scalar | "any" | ListType | DataType} Type */

export class ListType {
  /** @param {Type} element */
  constructor(element) {
    this.element = element;
  }
}

export class Shape {
  /**
   * @param {string} name
   * @param {[string, Type][]} fields
   * @param {(parts: any[]) => any} make Builds the program's value from its fields.
   * @param {(value: any) => any[]} open Undoes that.
   */
  constructor(name, fields, make, open) {
    this.name = name;
    this.fields = fields;
    this.make = make;
    this.open = open;
  }
}

export class DataType {
  /**
   * @param {"record" | "sum" | "optional" | "function" | "wildcard"} kind
   * @param {string} title
   * @param {(value: any) => number} tag Finds a value's shape.
   * @param {() => Shape[]} shapes They wait, since they may mention this type or a later one.
   */
  constructor(kind, title, tag, shapes) {
    this.kind = kind;
    this.title = title;
    this.tag = tag;
    this.shapes = kept(shapes);
  }
}

/** @type {WeakMap<object, {type: DataType, value: unknown}>} */
const hidden = new WeakMap();

/** Gives a token for a value that callers can only hand back. @param {DataType} type @param {unknown} value */
export function opaque(type, value) {
  const token = Object.freeze({ opaque: type.title });
  hidden.set(token, { type, value });
  return token;
}

/** @param {string} place @param {string} wanted @param {unknown} value @returns {never} */
function mismatch(place, wanted, value) {
  fail("FLANG_TYPE", `${place}: expected ${wanted}, got ${value === null ? "null" : typeof value}`);
}

/** Ends the walk over a cyclic value. @param {number} depth */
function needNesting(depth) {
  if (depth > MAX_DEPTH) fail("FLANG_RECURSION_LIMIT", `a value nests deeper than ${MAX_DEPTH}`);
}

/** @param {Type} type @returns {type is Scalar} */
function isScalar(type) {
  return typeof type === "string" ? type !== "any" : type instanceof Word;
}

/** @param {Scalar} type @param {any} value @param {string} place */
function scalarInward(type, value, place) {
  if (type instanceof Word) {
    const fits = typeof value === typeof type.least && type.holds(value);
    return fits ? type.convert(value) : mismatch(place, `a ${typeof type.least} within ${type.name}`, value);
  }
  if (type === "null") return value === null ? null : mismatch(place, "null", value);
  if (typeof value !== type) mismatch(place, `a ${type}`, value);
  if (type !== "string") return value;
  return /\p{Cs}/u.test(value) ? fail("FLANG_TYPE", `${place}: a string has half a surrogate pair`) : text(value);
}

/** @param {Type} type @param {any} value @param {string} place @param {number} depth @returns {Walk} */
function* inward(type, value, place, depth) {
  needNesting(depth);
  if (isScalar(type)) return scalarInward(type, value, place);
  if (type === "any") return yield plainInward(value, place, depth);
  const parts = [];
  if (type instanceof ListType) {
    const { element } = type;
    if (!Array.isArray(value)) mismatch(place, "an array", value);
    for (const item of value) {
      parts.push(isScalar(element) ? scalarInward(element, item, place) : yield inward(element, item, place, depth));
    }
    return element === "number" ? numberList(parts) : listOf(parts);
  }
  const held = hidden.get(value);
  if (held?.type === type) return held.value;
  const shape = shapeOf(type, value) ?? mismatch(place, `«${type.title}»`, value);
  const isWrapper = type.kind === "optional" || type.kind === "wildcard";
  for (const [name, field] of shape.fields) {
    if (isWrapper) parts.push(yield inward(field, value, place, depth));
    else parts.push(yield inward(field, property(value, name), `the field ${name} of «${shape.name}»`, depth + 1));
  }
  return shape.make(parts);
}

/** A missing field is not what every object inherits under its name. @param {any} value @param {string} name */
function property(value, name) {
  return name in Object.prototype && !Object.hasOwn(value, name) ? undefined : value[name];
}

/** @param {DataType} type @param {any} value */
function shapeOf({ kind, shapes }, value) {
  if (kind === "optional") {
    const wanted = value === undefined ? "absent" : value === null ? "null" : "present";
    return shapes().find(({ name }) => name === wanted);
  }
  if (kind === "sum") return shapes().find(({ name }) => name === value?.kind);
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return kind === "wildcard" || (kind === "record" && isObject) ? shapes()[0] : undefined;
}

/** Takes what JSON.parse may give. @param {any} value @param {string} place @param {number} depth @returns {Walk} */
function* plainInward(value, place, depth) {
  needNesting(depth);
  if (value === null) return nullToWire();
  if (typeof value === "boolean") return booleanToWire(value);
  if (typeof value === "number") return numberToWire(value);
  if (typeof value === "string") return textToWire(scalarInward("string", value, place));
  if (Array.isArray(value)) {
    const parts = [];
    for (const item of value) parts.push(yield plainInward(item, place, depth + 1));
    return new Wire("a list", null, parts);
  }
  const isPlain = typeof value === "object" && [Object.prototype, null].includes(Object.getPrototypeOf(value));
  if (!isPlain || hidden.has(value)) mismatch(place, "a value of JSON", value);
  const record = newWireRecord();
  for (const name of Object.keys(value)) wireWith(record, name, yield plainInward(value[name], place, depth + 1));
  return record;
}

/** @param {Type} type @param {any} value @param {number} depth @returns {Walk} */
function* outward(type, value, depth) {
  needNesting(depth);
  if (isScalar(type)) return type === "string" ? value.toString() : value;
  if (type === "any") return yield plainOutward(value);
  if (type instanceof ListType) {
    const all = items(value);
    if (isScalar(type.element)) return type.element === "string" ? all.map(String) : all;
    for (let i = 0; i < all.length; i++) all[i] = yield outward(type.element, all[i], depth);
    return all;
  }
  if (type.kind === "function" || type.kind === "wildcard") return opaque(type, value);
  const { name, fields, open } = type.shapes()[type.tag(value)];
  const parts = open(value);
  if (type.kind === "optional") {
    return name === "present" ? yield outward(fields[0][1], parts[0], depth) : name === "null" ? null : undefined;
  }
  /** @type {Record<string, unknown>} */
  const result = type.kind === "sum" ? { kind: name } : {};
  for (const [i, [key, field]] of fields.entries()) {
    const part = yield outward(field, parts[i], depth + 1);
    if (part !== undefined) result[key] = part;
  }
  return result;
}

/** A generic function can return no wire but those that it was given. @param {Wire} wire @returns {Walk} */
function* plainOutward({ kind, value, parts, names }) {
  const all = [];
  for (const part of parts) all.push(yield plainOutward(part));
  if (kind === "a record") return Object.fromEntries(all.map((part, i) => [names[i], part]));
  return kind === "a list" ? all : value;
}

/**
 * Calls a function of the program from outside.
 * @param {(parts: any[], meter: Meter) => unknown} entry
 * @param {[string, Type, unknown][]} given The place, type and value of each argument.
 * @param {Type} result
 * @param {Limits} defaults
 * @param {Partial<Limits>} [limits]
 */
export function enter(entry, given, result, defaults, limits) {
  try {
    const { steps = defaults.steps, depth = defaults.depth } = limits ?? {};
    if (!(steps >= 0 && depth >= 0)) fail("FLANG_TYPE", "a limit is a number that is not negative");
    const parts = given.map(([place, type, value]) => unwind(inward(type, value, place, 0)));
    const meter = firstMeter({ steps: Number(steps), depth: Number(depth) });
    return unwind(outward(result, entry(parts, meter), 0));
  } catch (cause) {
    throw asFailure(cause);
  }
}
