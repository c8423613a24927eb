// Uses the module emitted from scripts.flang. The types of index.d.ts are enough to check it.
import assert from "node:assert/strict";
import * as library from "./library/index.js";

/** @param {string} code @param {() => unknown} call */
function fails(code, call) {
  assert.throws(call, (error) => error instanceof library.Failure && error.code === code);
}

const text = '</script>\u2028\u202e`${😀}"';
const given = { constructor: "я", tag: 2n ** 63n, self: ["a"] };
assert.deepEqual(library.then_2(given, 1), { constructor: "я", tag: 2n ** 63n + 1n, self: ["a", text] });
assert.deepEqual(given.self, ["a"]);
assert.equal(library.then_2({ ...given, constructor: null }, 0).constructor, null);
// @ts-expect-error: TypeScript takes the inherited `constructor` for the field.
assert.deepEqual(library.then_2({ tag: 0n, self: [] }, 0), { tag: 0n, self: [text] });
fails("FLANG_OVERFLOW", () => library.then_2({ ...given, tag: 2n ** 64n - 1n }, 1));
fails("FLANG_TYPE", () => library.then_2(given, 256));
fails("FLANG_TYPE", () => library.then_2({ ...given, self: ["\ud800"] }, 0));
// @ts-expect-error: a u64 is a bigint.
fails("FLANG_TYPE", () => library.then_2({ ...given, tag: 1 }, 0));

assert.equal(library.globalThis({ mro: 3, rest: 1 }), 2);

const long = library.chain(100_000, { kind: "None" });
assert.equal(long.kind === "None" ? 0 : long.kind_2, 1);
assert.equal(library.lengthOfChain(long), 100_000);
fails("FLANG_RECURSION_LIMIT", () => library.lengthOfChain(long, { depth: 10_000 }));
// @ts-expect-error: a limit is a number.
fails("FLANG_RECURSION_LIMIT", () => library.lengthOfChain(long, { depth: 5n }));
fails("FLANG_TYPE", () => library.chain(0.5, { kind: "None" }));
// @ts-expect-error: there is no such variant.
fails("FLANG_TYPE", () => library.chain(0, { kind: "Some" }));

/** @type {unknown[]} */
const cyclic = [];
cyclic.push(cyclic);
fails("FLANG_RECURSION_LIMIT", () => library.swap(cyclic, null));
assert.deepEqual(library.swap({ a: [1, null] }, "😀"), ["😀", { a: [1, null] }]);

assert.equal(library.apply(library.doubler(), 2), 4);
assert.equal(library.apply(library.doubleValue, 3), 6);
fails("FLANG_TYPE", () => library.apply({ ...library.doubleValue }, 3));

const { createHash } = await import("node:crypto");
for (let length = 0; length < 130; length++) {
  const message = `😀${"a".repeat(length)}`;
  assert.equal(library.digest(message), createHash("sha256").update(message).digest("hex"));
}
