// Holds what a client sent against the official ACP 1 schema.
import { readFileSync } from "node:fs";

import { Ajv2020, type ValidateFunction } from "ajv/dist/2020.js";

/** A line of the tap's log. */
export type Entry = { from: "client" | "agent"; line: string } | { from: "tap"; pid?: number };

interface Message {
  jsonrpc?: unknown;
  id?: unknown;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: unknown;
}

type Kind = "Request" | "Notification" | "Response";

const schemaFile = new URL("node_modules/@agentclientprotocol/sdk/schema/v1/schema.json", import.meta.url);
const schema = JSON.parse(readFileSync(schemaFile, "utf8")) as {
  $defs: Record<string, { "x-method"?: string; "x-side"?: string }>;
};
// The schema's own `x-` keywords and number formats mean nothing to a validator.
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(schema, "acp");

/** Many agents still switch models by this method, which the schema has dropped. This is what they take. */
const setModel = ajv.compile({
  type: "object",
  properties: { sessionId: { type: "string" }, modelId: { type: "string" } },
  required: ["sessionId", "modelId"],
  additionalProperties: false,
});

const validators = new Map<string, ValidateFunction>();

/** The named definition. Fields that it does not have are refused too, as the protocol forbids them. */
function definition(name: string): ValidateFunction {
  const validate = validators.get(name) ?? ajv.compile({ $ref: `acp#/$defs/${name}`, unevaluatedProperties: false });
  validators.set(name, validate);
  return validate;
}

// The schema's root accepts any message at all as an extension, so each is checked as its method's own type.
function validatorFor(method: string, kind: Kind): ValidateFunction | undefined {
  if (method === "session/set_model" && kind === "Request") return setModel;
  const sides = kind === "Response" ? ["client"] : ["agent", "protocol"];
  const found = Object.entries(schema.$defs).find(
    ([name, type]) => name.endsWith(kind) && type["x-method"] === method && sides.includes(type["x-side"] ?? ""),
  );
  return found && definition(found[0]);
}

function check(validate: ValidateFunction | undefined, value: unknown, what: string): string | undefined {
  if (validate === undefined) return `the schema has no ${what}`;
  return validate(value) ? undefined : `${what}: ${ajv.errorsText(validate.errors)}`;
}

function parse(line: string): Message | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

/** One run of an agent. */
class Connection {
  /** The method of each request from the agent that has no answer yet, by its id as JSON. */
  readonly unanswered = new Map<string, string>();
  readonly #usedIds = new Set<string>();

  heard(message: Message | undefined): void {
    if (message?.method !== undefined && "id" in message) this.unanswered.set(JSON.stringify(message.id), message.method);
  }

  /** What is wrong with a message from the client, if anything. */
  sent(message: Message | undefined): string | undefined {
    if (message?.jsonrpc !== "2.0") return "not JSON-RPC 2.0";
    const { method, params } = message;
    if (method === undefined) return this.#answered(message);
    if (!("id" in message)) return check(validatorFor(method, "Notification"), params, `${method} notification`);
    const id = JSON.stringify(message.id);
    if (this.#usedIds.has(id)) return `request id ${id} was used before`;
    this.#usedIds.add(id);
    return (
      check(definition("RequestId"), message.id, "request id") ??
      check(validatorFor(method, "Request"), params, `${method} request`)
    );
  }

  #answered(message: Message): string | undefined {
    const id = JSON.stringify(message.id);
    const method = this.unanswered.get(id);
    if (method === undefined) return `no open request has the id ${id}`;
    this.unanswered.delete(id);
    if ("error" in message === "result" in message) return "a response needs either a result or an error";
    if ("error" in message) return check(definition("Error"), message.error, "error");
    return check(validatorFor(method, "Response"), message.result, `${method} response`);
  }
}

/** All that the client did wrong in a finished conversation. */
export function problems(entries: Entry[]): string[] {
  const found: string[] = [];
  let connection = new Connection();
  const connections = [connection];
  for (const entry of entries) {
    if (entry.from === "tap") {
      connections.push((connection = new Connection()));
    } else if (entry.from === "agent") {
      connection.heard(parse(entry.line));
    } else {
      const problem = connection.sent(parse(entry.line));
      if (problem !== undefined) found.push(`${problem}, in ${entry.line.slice(0, 400)}`);
    }
  }
  const unanswered = connections.flatMap((each) => [...each.unanswered]);
  return [...found, ...unanswered.map(([id, method]) => `the agent's ${method} request ${id} got no answer`)];
}
