// Runs an agent and appends all that it says and hears to a log: tap.ts LOG PROGRAM [ARG...]
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";

import type { Entry } from "./wire.ts";

const [log, program, ...args] = process.argv.slice(2);
if (log === undefined || program === undefined) throw new Error("usage: tap.ts LOG PROGRAM [ARG...]");

const record = (entry: Entry): void => appendFileSync(log, JSON.stringify(entry) + "\n");

function relay(from: "client" | "agent", source: Readable, sink: Writable): void {
  // Logged first, so whatever the other side has seen is in the log.
  createInterface({ input: source, crlfDelay: Infinity }).on("line", (line) => record({ from, line }));
  source.pipe(sink).on("error", () => source.resume());
}

const agent = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
record({ from: "tap", pid: agent.pid });
relay("client", process.stdin, agent.stdin);
relay("agent", agent.stdout, process.stdout);
agent.on("close", (status) => {
  process.exitCode = status ?? 1;
  process.stdin.destroy();
});
