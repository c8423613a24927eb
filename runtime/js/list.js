// Immutable lists. A list is a view of a shared array, or a cell in front of another list.
//
// Used slots never change, and no item is `undefined`. So a view that ends where its array does
// grows in place, as does one with a free slot before it. Any other prepend makes a cell.
//
// Lists of numbers have routines of their own in number-list.js for whatever touches a slot.
import { fail } from "./failure.js";

/** @type {any[]} */
export const NO_SLOTS = [];

export class List {
  /**
   * @param {number} length
   * @param {any} first The item of a cell, and null in a view.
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
  return slots.length === 0 ? EMPTY : new List(slots.length, null, null, slots, 0);
}

/** The items in a new array. @param {List} list @returns {any[]} */
export function items(list) {
  if (list.rest === null) return list.slots.slice(list.start, list.start + list.length);
  const all = [];
  for (; list.rest !== null; list = list.rest) all.push(list.first);
  return list.length === 0 ? all : all.concat(items(list));
}

/** The list as a view. @param {List} list */
export function listView(list) {
  return list.rest === null ? list : listOf(items(list));
}

/** @param {List} list */
export function listHead(list) {
  return list.rest === null ? list.slots[list.start] : list.first;
}

/** @param {List} list */
export function listTail(list) {
  if (list.rest !== null) return list.rest;
  return list.length === 1 ? EMPTY : new List(list.length - 1, null, null, list.slots, list.start + 1);
}

/** @param {List} list @param {any} item */
export function listPrepend(list, item) {
  const { length, slots, start } = list;
  if (start === 0 || slots[start - 1] !== undefined) return new List(length + 1, item, list, NO_SLOTS, 0);
  slots[start - 1] = item;
  return new List(length + 1, null, null, slots, start - 1);
}

/** @param {List} list @param {any} item */
export function listAdd(list, item) {
  if (list.length === 0) return listOf([item]);
  if (list.rest !== null) flatten(list, spreadItems);
  return listPush(open(list), item);
}

/** A builder: a list that one loop is growing, and that `listPush` changes in place. @param {List} list */
export function open(list) {
  return new List(list.length, list.first, list.rest, list.slots, list.start);
}

/** @param {List} builder @param {any} item */
export function listPush(builder, item) {
  if (builder.rest !== null) flatten(builder, spreadItems);
  if (!canGrow(builder)) moveTo(builder, builder.length === 0 ? [] : items(builder));
  builder.slots.push(item);
  builder.length++;
  return builder;
}

/**
 * Whether the list ends where its array does. A queue moves on from an array that it has mostly left behind.
 * @param {List} list
 */
export function canGrow({ length, slots, start }) {
  return length > 0 && start + length === slots.length && start <= 2 * length + 32;
}

/** @param {List} builder @param {any[]} slots */
export function moveTo(builder, slots) {
  builder.slots = slots;
  builder.start = 0;
}

/**
 * Turns a chain of cells into views of one array, with room in front.
 * @param {List} list @param {(list: List, room: number) => any[]} spread
 */
export function flatten(list, spread) {
  let start = list.length;
  const slots = spread(list, start);
  while (list.rest !== null) {
    const rest = list.rest;
    list.first = list.rest = null;
    list.slots = slots;
    list.start = start++;
    list = rest;
  }
}

/** The items in a new array, after some free slots. @param {List} list @param {number} room */
function spreadItems(list, room) {
  return new Array(room).fill(undefined).concat(items(list));
}

/** A list with the same items, whose array nothing else holds. @param {List} list */
export function listCopy(list) {
  return listOf(items(list));
}

/**
 * Changes the item at a position, if there is one. Nobody else may hold the list. A chain is copied, once.
 * @param {List} list @param {number} position @param {number} base @param {any} item
 */
export function listOverwrite(list, position, base, item) {
  const view = listView(list);
  if (isPosition(view, position, base)) view.slots[view.start + position - base] = item;
  return view;
}

/** @param {List} list @param {number} position @param {number} base */
export function isPosition({ length }, position, base) {
  return position >= base && position < length + base && Number.isInteger(position) && !Object.is(position, -0);
}

const FREE_LINKS = 4;

/** The links that look-ups have followed. They pay for flattening, which so never costs more. */
let followed = 0;

/** @param {List} list @param {number} position @param {number} base */
export function listItem(list, position, base) {
  if (list.rest === null) return list.slots[list.start + position - base];
  return listHead(inChain(list, position - base, spreadItems));
}

/**
 * A list whose head is the item at an offset in a chain of cells.
 * @param {List} list @param {number} offset @param {(list: List, room: number) => any[]} spread
 */
export function inChain(list, offset, spread) {
  let links = 0;
  let reached = list;
  for (; reached.rest !== null && links < offset; links++) reached = reached.rest;
  const found = links === offset ? reached : new List(1, null, null, reached.slots, reached.start + offset - links);
  if (links > FREE_LINKS && (followed += links) >= list.length) {
    followed -= list.length;
    flatten(list, spread);
  }
  return found;
}

/** @param {List} list */
export function isSorted(list) {
  return items(list).every((item, i, all) => i === 0 || all[i - 1] <= item);
}

/**
 * Guards a position in a list or a text.
 * @param {number} length @param {number} position @param {number} base @param {string} site
 */
export function needItem(length, position, base, site) {
  if (!(position >= base && position < length + base && Number.isInteger(position))) {
    fail("FLANG_BUILTIN_ARGS", `there is no position ${position} in a length of ${length}`, site);
  }
}
