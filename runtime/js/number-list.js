// The routines of list.js that touch a slot, once more for lists of numbers. An engine keeps an array's numbers
// unboxed only while the code that makes, reads and writes it has met no array of anything else. A free slot is a hole.
import { List, NO_SLOTS, canGrow, flatten, inChain, isPosition, items, listOf, moveTo, open } from "./list.js";

/** @param {List} list @returns {number} */
export function numberHead(list) {
  return list.rest === null ? list.slots[list.start] : list.first;
}

/** @param {List} list @param {number} position @param {number} base @returns {number} */
export function numberItem(list, position, base) {
  if (list.rest === null) return list.slots[list.start + position - base];
  return numberHead(inChain(list, position - base, spreadNumbers));
}

/** @param {List} list @param {number} item */
export function numberPrepend(list, item) {
  const { length, slots, start } = list;
  if (start === 0 || slots[start - 1] !== undefined) return new List(length + 1, item, list, NO_SLOTS, 0);
  slots[start - 1] = item;
  return new List(length + 1, null, null, slots, start - 1);
}

/** @param {List} list @param {number} item */
export function numberAdd(list, item) {
  if (list.length === 0) return listOf([item]);
  if (list.rest !== null) flatten(list, spreadNumbers);
  return numberPush(open(list), item);
}

/** @param {List} builder @param {number} item */
export function numberPush(builder, item) {
  if (builder.rest !== null) flatten(builder, spreadNumbers);
  if (!canGrow(builder)) moveTo(builder, builder.length === 0 ? [] : items(builder));
  builder.slots.push(item);
  builder.length++;
  return builder;
}

/** @param {List} list */
export function numberView(list) {
  return list.rest === null ? list : listOf(spreadNumbers(list, 0));
}

/** @param {List} list */
export function numberCopy(list) {
  return listOf(list.rest === null ? items(list) : spreadNumbers(list, 0));
}

/** @param {List} list @param {number} position @param {number} base @param {number} item */
export function numberOverwrite(list, position, base, item) {
  const view = numberView(list);
  if (isPosition(view, position, base)) view.slots[view.start + position - base] = item;
  return view;
}

/** A list of the numbers in an array that may have boxed them. @param {number[]} boxed */
export function numberList(boxed) {
  const slots = [];
  for (const number of boxed) slots.push(number);
  return listOf(slots);
}

/** @param {List} list @param {number} room @returns {number[]} */
function spreadNumbers(list, room) {
  const slots = new Array(room + list.length);
  let filled = room;
  for (; list.rest !== null; list = list.rest) slots[filled++] = list.first;
  for (let i = 0; i < list.length; i++) slots[filled++] = list.slots[list.start + i];
  return slots;
}
