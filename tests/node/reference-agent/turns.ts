// What the reference agent does in a turn. The prompt `play NAME` chooses; any other is described back.
import { once } from "node:events";

import * as acp from "@agentclientprotocol/sdk";

interface Turn extends acp.PromptRequest {
  client: acp.AgentContext;
  capabilities: acp.ClientCapabilities;
  /** Aborted when the client cancels the turn. */
  signal: AbortSignal;
}

/** One transparent pixel. */
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAAC0lEQVR4nGNgAAIAAAUAAXpeqz8AAAAASUVORK5CYII=";

const FORM: acp.ElicitationSchema = {
  type: "object",
  title: "New level",
  required: ["name", "players"],
  properties: {
    name: { type: "string", title: "Name", minLength: 3, maxLength: 20 },
    players: { type: "integer", title: "Players", minimum: 1, maximum: 4 },
    gravity: { type: "number", title: "Gravity", default: 9.8 },
    night: { type: "boolean", title: "At night", default: false },
    biome: { type: "string", title: "Biome", oneOf: [{ const: "desert", title: "Desert" }, { const: "tundra", title: "Tundra" }] },
    platforms: { type: "array", title: "Platforms", minItems: 1, items: { type: "string", enum: ["Win64", "Linux", "Mac"] } },
  },
};

export const text = (content: string): acp.ContentBlock => ({ type: "text", text: content });

export async function aborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, "abort");
}

async function send(turn: Turn, ...updates: acp.SessionUpdate[]): Promise<void> {
  for (const update of updates) await turn.client.notify("session/update", { sessionId: turn.sessionId, update });
}

const say = (turn: Turn, words: string): Promise<void> => send(turn, { sessionUpdate: "agent_message_chunk", content: text(words) });

/** An agent may use these features only if the client advertised them. */
function needs(capability: unknown, name: string): void {
  if (!capability) throw acp.RequestError.internalError(undefined, `the client did not advertise ${name}`);
}

function askForm(turn: Turn, options?: acp.SendRequestOptions): Promise<acp.CreateElicitationResponse> {
  needs(turn.capabilities.elicitation?.form, "form elicitation");
  const request: acp.CreateElicitationRequest = { mode: "form", sessionId: turn.sessionId, message: "Describe the level", requestedSchema: FORM };
  return turn.client.request("elicitation/create", request, options);
}

/** Makes a request, takes it back when the client says `play withdraw` in another session, and tells how it ended. */
async function withdrawn(turn: Turn, ask: (options: acp.SendRequestOptions) => Promise<unknown>): Promise<void> {
  withdrawal = new AbortController();
  try {
    await say(turn, `answered ${JSON.stringify(await ask({ cancellationSignal: withdrawal.signal }))}`);
  } catch (error) {
    if (!(error instanceof acp.RequestError)) throw error;
    await say(turn, `error ${error.code}`);
  }
}
let withdrawal: AbortController | undefined;

const plays: Record<string, (turn: Turn) => Promise<void>> = {
  async form(turn) {
    await say(turn, `form: ${(await askForm(turn)).action}`);
  },

  async url(turn) {
    needs(turn.capabilities.elicitation?.url, "URL elicitation");
    const [elicitationId, url] = ["link-1", "https://accounts.example.com/link?code=1"];
    const request: acp.CreateElicitationRequest = { mode: "url", sessionId: turn.sessionId, message: "Link your account", elicitationId, url };
    const { action } = await turn.client.request("elicitation/create", request);
    if (action === "accept") await turn.client.notify("elicitation/complete", { elicitationId });
    await say(turn, `url: ${action}`);
  },

  "withdrawn-form": (turn) => withdrawn(turn, (options) => askForm(turn, options)),

  "withdrawn-permission": (turn) =>
    withdrawn(turn, (options) => {
      const request: acp.RequestPermissionRequest = {
        sessionId: turn.sessionId,
        toolCall: { toolCallId: "build", title: "Build lighting", kind: "execute" },
        options: [{ optionId: "yes", name: "Allow", kind: "allow_once" }, { optionId: "no", name: "Reject", kind: "reject_once" }],
      };
      return turn.client.request("session/request_permission", request, options);
    }),

  async withdraw(turn) {
    withdrawal?.abort();
    await say(turn, "withdrawn");
  },

  async plans(turn) {
    needs(turn.capabilities.plan, "plans");
    const items = (planId: string, content: string, status: acp.PlanEntryStatus): acp.SessionUpdate => ({
      sessionUpdate: "plan_update",
      plan: { type: "items", planId, entries: [{ content, status, priority: "high" }] },
    });
    await send(
      turn,
      items("level", "Block out the level", "in_progress"),
      items("dropped", "Write a sequel", "pending"),
      { sessionUpdate: "plan_update", plan: { type: "markdown", planId: "design", content: "# Design\n\nOne room." } },
      items("level", "Light the level", "completed"),
      { sessionUpdate: "plan_removed", planId: "dropped" },
      { sessionUpdate: "plan_removed", planId: "never-announced" },
    );
    await say(turn, "planned");
  },

  async notices(turn) {
    needs(turn.capabilities.session?.notices, "notices");
    await send(
      turn,
      { sessionUpdate: "notice", severity: "warning", title: "Near the rate limit", description: "Ten requests are left." },
      { sessionUpdate: "usage_update", used: 1200, size: 8000, cost: { amount: 0.25, currency: "USD" } },
      { sessionUpdate: "session_info_update", title: "Named by the agent" },
      { sessionUpdate: "available_commands_update", availableCommands: [{ name: "review", description: "Review the changes", input: { hint: "a folder" } }] },
    );
    await say(turn, "noted");
  },

  async compaction(turn) {
    needs(turn.capabilities.session?.compaction, "compaction");
    const compactionId = "first";
    await send(
      turn,
      { sessionUpdate: "compaction_update", compactionId, status: "in_progress" },
      { sessionUpdate: "compaction_summary_chunk", compactionId, content: text("We built ") },
      { sessionUpdate: "compaction_summary_chunk", compactionId, content: text("a door.") },
      { sessionUpdate: "compaction_update", compactionId, status: "completed" },
    );
    await say(turn, "compacted");
  },

  async subagent(turn) {
    needs(turn.capabilities.subagents, "sub-agents");
    const child = { ...turn, sessionId: `${turn.sessionId}/scout` };
    await send(turn, { sessionUpdate: "subagent_update", sessionId: child.sessionId, title: "Scout", description: "Finds the doors", state: { state: "running" } });
    await say(child, "There are three doors.");
    const { outcome } = await turn.client.request("session/request_permission", {
      sessionId: child.sessionId,
      toolCall: { toolCallId: "search", title: "Search the content folder", kind: "search" },
      options: [{ optionId: "yes", name: "Allow", kind: "allow_once" }, { optionId: "no", name: "Reject", kind: "reject_once" }],
    });
    await send(turn, { sessionUpdate: "subagent_update", sessionId: child.sessionId, state: { state: "idle", stopReason: "end_turn" } });
    await say(turn, `the scout was told ${outcome.outcome === "selected" ? outcome.optionId : outcome.outcome}`);
  },

  async images(turn) {
    const content: acp.ContentBlock = { type: "image", mimeType: "image/png", data: PNG };
    await send(
      turn,
      { sessionUpdate: "tool_call", toolCallId: "shot", title: "Screenshot", status: "completed", content: [{ type: "content", content }] },
      { sessionUpdate: "agent_message_chunk", content },
    );
  },
};

export async function playTurn(turn: Turn): Promise<void> {
  const names = turn.prompt.map((block) => (block.type === "text" ? /^play (\S+)$/.exec(block.text)?.[1] : undefined));
  const play = plays[names.find((name) => name !== undefined) ?? ""];
  await (play ? play(turn) : say(turn, `got ${turn.prompt.map((block) => block.type).join(", ")}`));
}
