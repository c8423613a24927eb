// Immutable lists. A list is a view of a shared array, or a cell in front of another list.
//
// Used slots never change, and no item is `undefined`. So a view that ends where its array does
// grows in place, as does one with a free slot before it. Any other prepend makes a cell.
import { fail } from "./failure.js";

/** @type {any[]} */
const NO_SLOTS = [];

export class List {
  /**
   * @param {number} length
   * @param {any} first
   * @param {List | null} rest The tail of a cell, and null in a view.
   * @param {any[]} slots
   * @param {number} start
   */
  constructor(length, first, rest, slots, start) {
    this.length = length;
    this.first = first;
    this.rest = rest;
    this.slots = slots;
    this.start = start;
  }
}

export const EMPTY = new List(0, null, null, NO_SLOTS, 0);

/** Takes the array over. @param {any[]} slots */
export function listOf(slots) {
  return slots.length === 0 ? EMPTY : new List(slots.length, slots[0], null, slots, 0);
}

/** The items in a new array. @param {List} list @returns {any[]} */
export function items(list) {
  if (list.rest === null) return list.slots.slice(list.start, list.start + list.length);
  const all = [];
  for (; list.rest !== null; list = list.rest) all.push(list.first);
  return list.length === 0 ? all : all.concat(items(list));
}

/** @param {List} list */
export function listTail(list) {
  if (list.rest !== null) return list.rest;
  if (list.length === 1) return EMPTY;
  const { slots, start } = list;
  return new List(list.length - 1, slots[start + 1], null, slots, start + 1);
}

/** @param {List} list @param {any} item */
export function prepend(list, item) {
  const { length, slots, start } = list;
  if (start === 0 || slots[start - 1] !== undefined) return new List(length + 1, item, list, NO_SLOTS, 0);
  slots[start - 1] = item;
  return new List(length + 1, item, null, slots, start - 1);
}

/** @param {List} list @param {any} item */
export function add(list, item) {
  if (list.length === 0) return listOf([item]);
  if (list.rest !== null) flatten(list);
  let { length, slots, start } = list;
  // A queue moves on from an array that it has mostly left behind.
  if (start + length !== slots.length || start > 2 * length + 32) {
    slots = items(list);
    start = 0;
  }
  slots.push(item);
  return new List(length + 1, list.first, null, slots, start);
}

/** Turns a chain of cells into views of one array, with room in front. @param {List} list */
function flatten(list) {
  let start = list.length;
  const slots = new Array(start).fill(undefined).concat(items(list));
  while (list.rest !== null) {
    const rest = list.rest;
    list.rest = null;
    list.slots = slots;
    list.start = start++;
    list = rest;
  }
}

const FREE_LINKS = 4;

/** The links that look-ups have followed. They pay for flattening, which so never costs more. */
let followed = 0;

/** @param {List} list @param {number} position @param {number} base */
export function listItem(list, position, base) {
  const offset = position - base;
  let links = 0;
  let reached = list;
  for (; reached.rest !== null && links < offset; links++) reached = reached.rest;
  const item = links === offset ? reached.first : reached.slots[reached.start + offset - links];
  if (links > FREE_LINKS && (followed += links) >= list.length) {
    followed -= list.length;
    flatten(list);
  }
  return item;
}

/** @param {List} list */
export function isSorted(list) {
  return items(list).every((item, i, all) => i === 0 || all[i - 1] <= item);
}

/**
 * Guards a position in a list or a text.
 * @param {{length: number}} subject @param {number} position @param {number} base @param {string} site
 */
export function needItem({ length }, position, base, site) {
  if (!(position >= base && position < length + base && Number.isInteger(position))) {
    fail("FLANG_BUILTIN_ARGS", `there is no position ${position} in a length of ${length}`, site);
  }
}
