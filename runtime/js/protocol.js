// Answers the requests of the runner protocol.
import { asFailure, fail } from "./failure.js";
import { MAX_DEPTH, firstMeter, unwind } from "./limits.js";
import { EMPTY, listOf } from "./list.js";
import { NUMERAL } from "./number.js";
import { jsonString, toTagged } from "./tagged.js";
import { Wire, booleanToWire, newWireRecord, newWireVariant, nullToWire, numberToWire } from "./wire.js";
import { textToWire, wireHas, wireWith } from "./wire.js";
/** @import { Limits, Meter, Walk } from "./limits.js" */
/** @import { List } from "./list.js" */

/** @typedef {(parts: List, meter: Meter) => Wire} Entry Checks its arguments, and encodes its result. */

export class Program {
  /**
   * @param {Limits} limits
   * @param {[string, Entry][]} functions
   * @param {[string, Entry][]} services
   * @param {Entry[]} examples
   */
  constructor(limits, functions, services, examples) {
    this.limits = limits;
    this.functions = new Map(functions);
    this.services = new Map(services);
    this.examples = examples;
  }

  /** @param {string} line @returns {string} */
  reply(line) {
    try {
      const request = parseRequest(line);
      return "run" in request ? this.run(request) : this.call(request);
    } catch (cause) {
      const { code, message } = asFailure(cause);
      return `{"ok":false,"code":${jsonString(code)},"message":${jsonString(message)}}`;
    }
  }

  /** @param {Record<string, any>} request */
  call({ fn, example, args, steps, depth }) {
    if (typeof (fn ?? "") !== "string" || !Array.isArray(args ?? []) || !Number.isInteger(example ?? 0)) failRequest();
    const limits = { steps: parseLimit(steps, this.limits.steps), depth: parseLimit(depth, this.limits.depth) };
    const entry =
      this.examples[example] ??
      this.functions.get(fn ?? fail("CLI", 'the request has no "fn"')) ??
      fail("FLANG_UNKNOWN_NAME", `there is no function «${parseString(fn)}»`);
    const parts = args ? listOf(unwind(parseTagged({ l: args })).parts) : EMPTY;
    return `{"ok":true,"value":${toTagged(entry(parts, firstMeter(limits)))}}`;
  }

  /** The scheduler limits each turn itself, and gives a whole reply. @param {Record<string, unknown>} request */
  run(request) {
    const settings = Object.keys(request).sort().map((key) => {
      const value = request[key];
      if (typeof value !== "string") fail("CLI", "every value in a request for a run is a string");
      const fields = [key, value].map((part) => textToWire(parseString(part)));
      return new Wire("a record", null, fields, ["key", "value"]);
    });
    const service = this.services.get("run") ?? fail("FLANG_PROCESS", "the program has no processes");
    const meter = firstMeter({ steps: Infinity, depth: MAX_DEPTH });
    return service(listOf([new Wire("a list", null, settings)]), meter).value;
  }
}

/** @param {string} line @returns {Record<string, unknown>} */
function parseRequest(line) {
  let request;
  try {
    request = JSON.parse(line) ?? {};
  } catch (cause) {
    fail("CLI", `the request is not JSON: ${cause}`);
  }
  return typeof request === "object" && !Array.isArray(request) ? request : failRequest();
}

/** @returns {never} */
function failRequest() {
  fail("CLI", 'a request is an object: "fn" is a string, "args" an array, "steps" and "depth" digits in strings');
}

/** @param {unknown} digits @param {number} otherwise */
function parseLimit(digits, otherwise) {
  if (digits === undefined || digits === null) return otherwise;
  return typeof digits === "string" && /^-?[0-9]{1,19}$/.test(digits) ? Number(digits) : failRequest();
}

/** @returns {never} */
function failTagged() {
  fail("CLI", "an argument is not in tagged JSON");
}

/** @param {unknown} value */
function parseString(value) {
  if (typeof value !== "string") failTagged();
  return /\p{Cs}/u.test(value) ? fail("CLI", "the request is not Unicode text") : value;
}

/** @param {unknown} value @returns {unknown[]} */
function parseArray(value) {
  return Array.isArray(value) ? value : failTagged();
}

/** @param {string} digits */
function parseNumber(digits) {
  const isSpecial = digits === "NaN" || digits === "Infinity" || digits === "-Infinity";
  return isSpecial || (NUMERAL.test(digits) && Number.isFinite(Number(digits))) ? Number(digits) : failTagged();
}

/** @param {any} value @returns {Walk} */
function* parseTagged(value) {
  if (value === null) return nullToWire();
  if (typeof value === "boolean") return booleanToWire(value);
  switch (typeof value === "object" ? Object.keys(value).sort().join() : "") {
    case "n":
      return numberToWire(parseNumber(parseString(value.n)));
    case "s":
      return textToWire(parseString(value.s));
    case "v,w":
      return new Wire("a word", parseString(value.v), [], [parseString(value.w)]);
    case "l": {
      const parts = [];
      for (const part of parseArray(value.l)) parts.push(yield parseTagged(part));
      return new Wire("a list", null, parts);
    }
    case "r":
      return yield parseFields(newWireRecord(), value.r);
    case "v":
    case "f,v":
      return yield parseFields(newWireVariant(parseString(value.v)), value.f ?? []);
    default:
      return failTagged();
  }
}

/** @param {Wire} wire @param {unknown} fields @returns {Walk} */
function* parseFields(wire, fields) {
  for (const field of parseArray(fields)) {
    const pair = parseArray(field);
    const name = pair.length === 2 ? parseString(pair[0]) : failTagged();
    if (wireHas(wire, name)) fail("FLANG_TYPE", `the field ${name} is given twice`);
    wireWith(wire, name, yield parseTagged(pair[1]));
  }
  return wire;
}
