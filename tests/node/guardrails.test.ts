import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";

import * as plugin from "../../kit/opencode/plugins/unreal-agent-guardrails.ts";
import cases from "../fixtures/guard-cases.json" with { type: "json" };

type Hooks = Awaited<ReturnType<typeof plugin.UnrealAgentGuardrails>>;
type Config = Parameters<Hooks["config"]>[0];

const home = realpathSync(mkdtempSync(join(tmpdir(), "guardrails-")));
process.env.HOME = process.env.USERPROFILE = home;
const directory = join(home, "My Game");
for (const file of cases.files) {
  mkdirSync(dirname(join(directory, file)), { recursive: true });
  writeFileSync(join(directory, file), "");
}
after(() => rmSync(home, { recursive: true }));

const rejected: string[] = [];
const hooks = await plugin.UnrealAgentGuardrails({
  directory,
  client: {
    session: { get: async ({ path }) => ({ data: path.id === "child" ? { parentID: "main" } : {} }) },
    postSessionIdPermissionsPermissionId: async ({ path }) => rejected.push(path.permissionID),
  },
});

async function blocks(tool: string, args: Record<string, unknown>, sessionID = "main"): Promise<boolean> {
  try {
    await hooks["tool.execute.before"]({ tool, sessionID }, { args });
    return false;
  } catch (error) {
    assert.match(String(error), /Blocked by the Unreal guardrail|Sub-agents only read/);
    return true;
  }
}

async function misjudged(
  items: string[],
  isBlocked: boolean,
  judge: (item: string) => Promise<boolean>,
): Promise<string[]> {
  const verdicts = await Promise.all(items.map(judge));
  return items.filter((_, index) => verdicts[index] !== isBlocked);
}

async function configured(config: Config): Promise<Config> {
  await hooks.config(config);
  return config;
}

test("the plugin is the file's only export", () => {
  assert.deepEqual(Object.keys(plugin), ["UnrealAgentGuardrails"]);
});

test("shell commands are judged by their targets", async () => {
  const judge = (command: string): Promise<boolean> => blocks("bash", { command: command.replace("ROOT", directory) });
  assert.deepEqual(await misjudged([...cases.blockedCommands, ...cases.destructiveCommands], true, judge), []);
  assert.deepEqual(await misjudged(cases.allowedCommands, false, judge), []);
  assert.ok(await blocks("bash", { command: "rm -r Maps", workdir: "Content" }));
});

test("edits are judged by their paths and not by their text", async () => {
  const content = "rm -rf Content\n*** Delete File: Main.umap";
  const write = (filePath: string): Promise<boolean> => blocks("write", { filePath, content });
  const patch = (path: string): Promise<boolean> =>
    blocks("apply_patch", { patchText: `*** Update File: ${path}\r\n+*** Delete File: Main.umap` });
  for (const judge of [write, patch]) {
    assert.deepEqual(await misjudged(cases.blockedPaths, true, judge), []);
    assert.deepEqual(await misjudged(cases.allowedPaths, false, judge), []);
  }
  assert.ok(!(await blocks("read", { filePath: "Main.umap" })));
  assert.ok(!(await blocks("unreal-engine_manage_asset", { action: "delete", filePath: "Main.umap" })));
});

test("the user's rules come after ours, except a blanket allow", async () => {
  const order = async (permission: Config["permission"]): Promise<string> =>
    Object.keys((await configured({ permission })).permission ?? {}).join(" ");
  assert.equal(await order({ "*": "deny", read: "allow" }), "bash* edit* *_* plan_e* * read");
  assert.equal(await order({ "*": "allow", bash: { "rm *": "deny" } }), "* bash* edit* *_* plan_e* bash");
  assert.equal(await order({ bash: "deny", "bash *": "deny", "task *": "deny" }), "bash* edit* *_* plan_e* bash");
  assert.equal(await order({ "*": "ask", "*_*": "deny" }), "bash* edit* plan_e* * *_*");
});

test("sub-agents have no questions and keep the user's denials", async () => {
  const config = await configured({
    permission: { "g*": "deny", read: { "Secret/*": "deny", "*.ini": "ask" } },
    agent: { own: { mode: "subagent", permission: { edit: "allow", bash: "ask" } } },
  });
  for (const name of ["own", "general", "explore"]) {
    const rules = config.agent?.[name]?.permission ?? {};
    assert.deepEqual(Object.keys(rules), ["*", "read", "glob", "grep", "lsp", "skill"]);
    assert.doesNotMatch(JSON.stringify(rules), /ask/);
    assert.deepEqual(rules.grep, { "*": "deny" });
    assert.match(JSON.stringify(rules.read), /^\{"\*":"allow","\*.env":"deny".*"Secret\/\*":"deny","\*.ini":"deny"\}$/);
  }
});

test("a second pass over the configuration changes nothing", async () => {
  const once = await configured({ permission: { "*": "allow", bash: "deny" } });
  assert.equal(JSON.stringify(await configured(structuredClone(once))), JSON.stringify(once));
});

test("any agent that runs as a sub-agent only reads, and its questions are refused", async () => {
  assert.ok(await blocks("bash", { command: "ls" }, "child"));
  assert.ok(!(await blocks("read", { filePath: "a" }, "child")));
  for (const sessionID of ["main", "child"]) {
    await hooks.event({ event: { type: "permission.asked", properties: { id: `of ${sessionID}`, sessionID } } });
  }
  assert.deepEqual(rejected, ["of child"]);
});

test("start-up variables are kept from shell commands, and the host can turn the guard off", async () => {
  process.env.UNREAL_ACP_STARTUP_ONLY = "first,second";
  const env = {};
  await hooks["shell.env"]({}, { env });
  assert.deepEqual(env, { first: undefined, second: undefined });
  process.env.UNREAL_ACP_GUARD = "off";
  assert.ok(!(await blocks("write", { filePath: "Main.umap" })));
  delete process.env.UNREAL_ACP_GUARD;
});
