// An agent on the reference SDK, for the parts of ACP 1 that no real agent in the tests uses.
// With --logged-out it refuses sessions and prompts until the client has logged in.
import { Readable, Writable } from "node:stream";

import * as acp from "@agentclientprotocol/sdk";

import { aborted, playTurn, text } from "./turns.ts";

interface Session {
  cwd?: string;
  title: string;
  model: string;
  fast: boolean;
  turn?: AbortController;
}

const PAGE_SIZE = 2;

const stored = (title: string): Session => ({ title, model: "small", fast: false });
const sessions = new Map([1, 2, 3, 4, 5].map((number) => [`stored-${number}`, stored(`Stored chat ${number}`)]));
let created = 0;
let loggedIn = !process.argv.includes("--logged-out");
let capabilities: acp.ClientCapabilities = {};

function find(id: string): Session {
  const session = sessions.get(id);
  if (session === undefined) throw acp.RequestError.sessionNotFound(id);
  return session;
}

function requireLogin(): void {
  if (!loggedIn) throw acp.RequestError.authRequired();
}

function authStatus(): acp.AuthStatusResponse {
  return loggedIn ? { state: "authenticated", accounts: [{ label: "Studio plan", active: true }] } : { state: "unauthenticated" };
}

function authMethods(): acp.AuthMethod[] {
  const terminal: acp.AuthMethod = { type: "terminal", id: "terminal", name: "Log in from a terminal", args: ["--login", "two words"], env: { LOGIN_STYLE: "plain" } };
  return [{ id: "browser", name: "Log in with a browser" }, ...(capabilities.auth?.terminal ? [terminal] : [])];
}

function options(session: Session): { configOptions: acp.SessionConfigOption[] } {
  const group = (name: string, values: string[]): acp.SessionConfigSelectGroup => ({
    group: name.toLowerCase(),
    name,
    options: values.map((value) => ({ value, name: `The ${value} model` })),
  });
  const groups = [group("Local", ["small"]), group("Hosted", ["large", "unreachable"])];
  const configOptions: acp.SessionConfigOption[] = [
    { type: "select", id: "model", name: "Model", category: "model", currentValue: session.model, options: groups },
  ];
  if (capabilities.session?.configOptions?.boolean) {
    configOptions.push({ type: "boolean", id: "fast", name: "Fast mode", category: "speed", currentValue: session.fast });
  }
  return { configOptions };
}

acp
  .agent({ name: "reference-agent" })
  .onRequest("initialize", ({ params }) => {
    capabilities = params.clientCapabilities ?? {};
    return {
      protocolVersion: acp.PROTOCOL_VERSION,
      agentInfo: { name: "reference-agent", title: "Reference agent", version: "1.0.0" },
      authMethods: authMethods(),
      agentCapabilities: {
        loadSession: true,
        promptCapabilities: { image: true, embeddedContext: true },
        mcpCapabilities: { http: true },
        sessionCapabilities: { list: {}, resume: {}, close: {}, delete: {}, title: {}, systemPrompt: {} },
        auth: { status: {}, logout: {} },
      },
    };
  })
  .onRequest("auth/status", authStatus)
  .onRequest("authenticate", async ({ params, client }) => {
    if (params.methodId !== "browser") throw acp.RequestError.invalidParams(params, "not a method of the agent's own");
    loggedIn = true;
    await client.notify("auth/status_update", authStatus());
  })
  .onRequest("logout", async ({ client }) => {
    loggedIn = false;
    await client.notify("auth/status_update", authStatus());
  })
  .onRequest("session/new", ({ params }) => {
    requireLogin();
    const [sessionId, session] = [`new-${++created}`, { ...stored("New chat"), cwd: params.cwd }];
    sessions.set(sessionId, session);
    return { sessionId, ...options(session) };
  })
  .onRequest("session/load", async ({ params: { sessionId }, client }) => {
    const session = find(sessionId);
    const history: acp.SessionUpdate[] = [
      { sessionUpdate: "user_message_chunk", content: text("An earlier question") },
      { sessionUpdate: "agent_message_chunk", content: text("An earlier answer") },
    ];
    for (const update of history) await client.notify("session/update", { sessionId, update });
    return options(session);
  })
  .onRequest("session/resume", ({ params }) => options(find(params.sessionId)))
  .onRequest("session/list", ({ params }) => {
    const start = Number(params.cursor?.replace("from:", "") ?? 0);
    const page = [...sessions].slice(start, start + PAGE_SIZE);
    return {
      sessions: page.map(([sessionId, { title, cwd }]) => ({ sessionId, title, cwd: cwd ?? process.cwd(), updatedAt: "2026-01-02T03:04:05Z" })),
      nextCursor: start + PAGE_SIZE < sessions.size ? `from:${start + PAGE_SIZE}` : undefined,
    };
  })
  .onRequest("session/close", ({ params }) => find(params.sessionId).turn?.abort())
  .onRequest("session/delete", ({ params }) => {
    find(params.sessionId);
    sessions.delete(params.sessionId);
  })
  // The title is changed on the way, to tell the agent's version from the one that was asked for.
  .onRequest("session/set_title", ({ params }) => ({ title: (find(params.sessionId).title = params.title.toUpperCase()) }))
  .onRequest("session/set_config_option", async ({ params, signal }) => {
    const session = find(params.sessionId);
    if (params.value === "unreachable") {
      await aborted(signal);
      throw acp.RequestError.requestCancelled();
    }
    if (params.configId === "fast" && typeof params.value === "boolean") session.fast = params.value;
    else if (params.configId === "model" && typeof params.value === "string") session.model = params.value;
    else throw acp.RequestError.invalidParams(params);
    return options(session);
  })
  .onRequest("session/prompt", async ({ params, client }) => {
    requireLogin();
    const { signal } = (find(params.sessionId).turn = new AbortController());
    await playTurn({ ...params, client, capabilities, signal });
    return { stopReason: signal.aborted ? "cancelled" : "end_turn" };
  })
  .onNotification("session/cancel", ({ params }) => sessions.get(params.sessionId)?.turn?.abort())
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>));
