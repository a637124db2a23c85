// Fails if the client broke the protocol in a log that the tap wrote: check-wire.ts LOG
import { readFileSync } from "node:fs";

import { type Entry, problems } from "./wire.ts";

const lines = readFileSync(process.argv[2] ?? "", "utf8").trimEnd().split("\n");
const found = problems(lines.map((line) => JSON.parse(line) as Entry));
for (const problem of found) console.error(problem);
process.exitCode = found.length === 0 ? 0 : 1;
