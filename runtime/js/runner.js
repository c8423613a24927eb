// The runner's streams: the one file that needs Node.js.
import { Buffer } from "node:buffer";
import { once } from "node:events";
import process from "node:process";

const NOT_TEXT = '{"ok":false,"code":"CLI","message":"the request is not Unicode text"}';

/** Writes one reply for each line of standard input that is not blank. @param {(line: string) => string} answer */
export async function serve(answer) {
  /** @param {string} line A character for each byte. */
  async function take(line) {
    const bytes = Buffer.from(line, "latin1");
    const request = bytes.toString().trim();
    if (request === "") return;
    const reply = Buffer.from(bytes.toString()).equals(bytes) ? answer(request) : NOT_TEXT;
    if (!process.stdout.write(`${reply}\n`)) await once(process.stdout, "drain");
  }
  let unfinished = "";
  for await (const chunk of process.stdin.setEncoding("latin1")) {
    const [first, ...others] = chunk.split("\n");
    unfinished += first;
    for (const next of others) {
      await take(unfinished);
      unfinished = next;
    }
  }
  await take(unfinished);
}
