// The runner's streams: the one file that needs Node.js.
import { once } from "node:events";
import process from "node:process";

/** Writes one reply for each line of standard input that is not blank. @param {(line: string) => string} answer */
export async function serve(answer) {
  /** @param {string} line */
  async function take(line) {
    const request = line.trim();
    if (request !== "" && !process.stdout.write(`${answer(request)}\n`)) await once(process.stdout, "drain");
  }
  let unfinished = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const [first, ...others] = chunk.split("\n");
    unfinished += first;
    for (const next of others) {
      await take(unfinished);
      unfinished = next;
    }
  }
  await take(unfinished);
}
