// A checker that let everything through would make the tests that rely on it worthless.
import assert from "node:assert/strict";
import { test } from "node:test";

import { type Entry, problems } from "./wire.ts";

const from =
  (side: "client" | "agent") =>
  (message: object): Entry => ({ from: side, line: JSON.stringify({ jsonrpc: "2.0", ...message }) });
const [client, agent] = [from("client"), from("agent")];

const newSession = (params: object, id = 1): Entry => client({ id, method: "session/new", params });
const session = { cwd: "/project", mcpServers: [] };
const permission = agent({ id: "p", method: "session/request_permission", params: {} });
const allow = client({ id: "p", result: { outcome: { outcome: "selected", optionId: "once" } } });

test("a correct conversation has no problems", () => {
  const entries: Entry[] = [
    newSession(session),
    { from: "agent", line: "a log line on stdout" },
    client({ id: 2, method: "session/set_model", params: { sessionId: "s", modelId: "m" } }),
    client({ id: 3, method: "session/set_config_option", params: { sessionId: "s", configId: "c", type: "boolean", value: true } }),
    permission,
    allow,
    agent({ id: 0, method: "fs/write_text_file", params: {} }),
    client({ id: 0, error: { code: -32601, message: "Method not found" } }),
    client({ method: "session/cancel", params: { sessionId: "s" } }),
    client({ method: "$/cancel_request", params: { requestId: 3 } }),
    { from: "tap", pid: 2 },
    newSession(session),
  ];
  assert.deepEqual(problems(entries), []);
});

const faults: Record<string, [Entry[], RegExp]> = {
  "a missing field": [[newSession({ cwd: "/project" })], /required property 'mcpServers'/],
  "an unknown field": [[newSession({ ...session, folder: "/project" })], /unevaluated/],
  "a malformed nested value": [[newSession({ ...session, mcpServers: [{ type: "http", name: "n", url: "u" }] })], /headers/],
  "an unknown method": [[client({ id: 1, method: "session/fork", params: {} })], /schema has no session\/fork/],
  "a notification with an id": [[client({ id: 1, method: "session/cancel", params: { sessionId: "s" } })], /schema has no/],
  "a malformed set_model": [[client({ id: 1, method: "session/set_model", params: { sessionId: "s" } })], /modelId/],
  "a reused id": [[newSession(session), newSession(session)], /used before/],
  "a misspelt outcome": [[permission, client({ id: "p", result: { outcome: { outcome: "canceled" } } })], /outcome/],
  "a second answer": [[permission, allow, allow], /no open request/],
  "no answer": [[permission], /got no answer/],
  "a line that is not JSON": [[{ from: "client", line: "hello" }], /not JSON-RPC/],
};

for (const [name, [entries, expected]] of Object.entries(faults)) {
  test(`${name} is reported`, () => {
    const found = problems(entries);
    assert.equal(found.length, 1, found.join("\n"));
    assert.match(found[0] ?? "", expected);
  });
}
