// unreal_agent_studio_kit_version: 1
// Makes OpenCode ask before it changes anything, keeps sub-agents read-only, and blocks calls that would damage the
// project. A guard rail, not a sandbox. Delete the first line to make this file your own.
//
// OpenCode loads a plugin only if it is one file whose every export is a plugin, and what it prints breaks ACP.

import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { posix } from "node:path";

type Action = "allow" | "ask" | "deny";
type Rule = Action | Record<string, Action>;
/** By tool pattern. The last rule that matches wins. */
type Rules = Record<string, Rule>;

interface Agent {
  mode?: string;
  permission?: Rules;
}

interface Config {
  permission?: Rules;
  agent?: Record<string, Agent>;
}

interface Host {
  directory: string;
  client: {
    session: { get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }> };
    postSessionIdPermissionsPermissionId(request: {
      path: { id: string; permissionID: string };
      body: { response: "reject" };
    }): Promise<unknown>;
  };
}

interface Hooks {
  config(config: Config): Promise<void>;
  "shell.env"(call: unknown, output: { env: Record<string, string | undefined> }): Promise<void>;
  event(input: { event: { type: string; properties: { id: string; sessionID: string } } }): Promise<void>;
  "tool.execute.before"(call: { tool: string; sessionID: string }, input: { args: Args }): Promise<void>;
}

type Args = Record<string, unknown>;

export const UnrealAgentGuardrails = async ({ directory, client }: Host): Promise<Hooks> => {
  const isSubAgent = async (id: string): Promise<boolean> =>
    (await client.session.get({ path: { id } })).data?.parentID !== undefined;

  return {
    config: async (config) => applyPolicy(config),
    // These keep start-up from waiting for npm, and are not meant for the user's commands.
    "shell.env": async (_call, { env }) => {
      for (const name of process.env.UNREAL_ACP_STARTUP_ONLY?.split(",") ?? []) env[name] = undefined;
    },
    // A command can run any agent as a sub-agent, whatever its rules. Its question would never be answered.
    event: async ({ event: { type, properties } }) => {
      if (type !== "permission.asked" || !(await isSubAgent(properties.sessionID))) return;
      const path = { id: properties.sessionID, permissionID: properties.id };
      await client.postSessionIdPermissionsPermissionId({ path, body: { response: "reject" } });
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      const objection = process.env.UNREAL_ACP_GUARD === "off" ? undefined : objectionTo(tool, args, directory);
      if (objection !== undefined) throw new Error(`Blocked by the Unreal guardrail: ${objection}`);
      if (!(tool in READING) && (await isSubAgent(sessionID))) {
        throw new Error("Sub-agents only read and advise. Describe the change, and the primary agent will make it.");
      }
    },
  };
};

// Permissions

/** MCP tools are named `server_tool`. OpenCode denies its two plan tools, which that pattern would undo. */
const ASK: Rules = { "bash*": "ask", "edit*": "ask", "*_*": "ask", "plan_e*": "deny" };

/** What a sub-agent may use, with OpenCode's own rules for each. */
const READING: Record<string, Record<string, Action>> = {
  read: { "*": "allow", "*.env": "ask", "*.env.*": "ask", "*.env.example": "allow" },
  glob: { "*": "allow" },
  grep: { "*": "allow" },
  lsp: { "*": "allow" },
  skill: { "*": "allow" },
};

function applyPolicy(config: Config): void {
  const theirs = withoutFallback(config.permission);
  const agents = (config.agent ??= {});
  config.permission = beneath(ASK, theirs);
  const plan = (agents.plan ??= {});
  plan.permission = beneath({ "edit*": "deny" }, withoutFallback(plan.permission));
  for (const name of ["general", "explore"]) (agents[name] ??= {}).mode ??= "subagent";
  for (const agent of Object.values(agents)) {
    if (agent.mode === "subagent") agent.permission = readOnly([theirs, agent.permission ?? {}]);
  }
}

/** The library passes coarser rules in case this plugin does not load. Their keys, and no tool's name, end in ` *`. */
function withoutFallback(rules: Rules = {}): Rules {
  return Object.fromEntries(Object.entries(rules).filter(([tool]) => !tool.endsWith(" *")));
}

/** Puts our rules first, so that each of the user's wins over them, except a blanket `"*": "allow"`. */
function beneath(ours: Rules, theirs: Rules): Rules {
  const isBlanket = ([tool, rule]: [string, Rule]): boolean => tool === "*" && rule === "allow";
  const entries = Object.entries(theirs);
  return Object.fromEntries([
    ...entries.filter(isBlanket),
    ...Object.entries(ours).filter(([tool]) => !(tool in theirs)),
    ...entries.filter((entry) => !isBlanket(entry)),
  ]);
}

/** Denies everything but reading, and whatever reading these rules would deny or ask about. */
function readOnly(layers: Rules[]): Rules {
  const result: Rules = { "*": "deny" };
  for (const [tool, defaults] of Object.entries(READING)) {
    const rules = layers.flatMap((layer) => Object.entries(layer)).filter(([pattern]) => matches(pattern, tool));
    const patterns = new Map<string, Action>();
    for (const rule of [defaults, ...rules.map(([, rule]) => rule)]) {
      for (const [pattern, action] of Object.entries(typeof rule === "string" ? { "*": rule } : rule)) {
        patterns.delete(pattern);
        patterns.set(pattern, action === "allow" ? "allow" : "deny");
      }
    }
    result[tool] = Object.fromEntries(patterns);
  }
  return result;
}

function matches(pattern: string, name: string): boolean {
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, "\\$&")
    .replaceAll("*", ".*")
    .replaceAll("?", ".");
  return new RegExp(`^${source.replace(/ \.\*$/, "( .*)?")}$`, "s").test(name);
}

// The guard. The library has one too, but it sees only what OpenCode asks about, and a rule can allow a tool unasked.

const ASSETS = "must be changed, moved and deleted through the editor or its MCP tools, not as plain files.";
const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** Why this call must not run. Only its targets count, never the text that it writes. */
function objectionTo(tool: string, args: Args, root: string): string | undefined {
  const text = (key: string): string => (typeof args[key] === "string" ? args[key] : "");
  const place = new Place(root);
  if (tool === "bash") {
    place.enter(text("workdir"));
    return inScript(text("command"), place, 0);
  }
  if (["edit", "write", "multiedit"].includes(tool)) return place.changing([text("filePath")]);
  return ["apply_patch", "patch"].includes(tool) ? place.changing(patched(text("patchText"))) : undefined;
}

function patched(patch: string): string[] {
  return [...patch.matchAll(PATCH_HEADER)].map((match) => match[1] ?? "");
}

function isAssetName(name: string): boolean {
  return /\.(\{[^}]*)?(uasset|umap)(,[^}]*\}|\})?[. *]*(::\$data)?$/i.test(name.slice(-256));
}

/** The project, and the folder that relative paths start from. Paths use forward slashes and begin with one. */
class Place {
  private readonly root: string;
  private current = "/";

  constructor(root: string) {
    this.root = this.current = this.resolve(root);
  }

  enter(folder: string): void {
    this.current = this.resolve(folder);
  }

  changing(paths: string[]): string | undefined {
    const asset = paths.find((path) => {
      const file = onDisk(this.resolve(path));
      return (
        isAssetName(file) || (this.inner(path) !== undefined && existsSync(file) && isAssetName(realpathSync(file)))
      );
    });
    return asset === undefined ? undefined : `${asset} is a binary asset. Assets ${ASSETS}`;
  }

  removing(paths: string[]): string | undefined {
    const folder = paths.find((path) => this.holdsAssets(path));
    if (folder !== undefined) return `${folder} holds the project's assets. They ${ASSETS}`;
    const vital = paths.find((path) =>
      /^(source|config|plugins|\.git|[^/]*\.uproject)(\/\*+)?$/.test(this.inner(path) ?? ""),
    );
    return vital === undefined ? this.changing(paths) : `removing ${vital} would destroy the project. Ask the user.`;
  }

  /** The path inside the project, in lower case. */
  inner(path: string): string | undefined {
    const [full, root] = [`${this.resolve(path)}/`.toLowerCase(), `${this.root}/`.toLowerCase()];
    return full.startsWith(root) ? full.slice(root.length, -1) : undefined;
  }

  holdsAssets(path: string): boolean {
    if (path.trim() === "") return false;
    const isContent = (path: string): boolean => /(^|\/)content(\/|$)/.test(this.inner(path) ?? "");
    let full = this.resolve(path);
    if (/[*?]/.test(full)) {
      const name = posix.basename(full);
      full = posix.dirname(full.slice(0, full.search(/[*?]/) + 1));
      if (!/\.\*$|^[^.]*\*$/.test(name) || (/[^*.]/.test(name) && !isContent(full))) return false;
    }
    if (full === "/" || `${this.root}/`.toLowerCase().startsWith(`${full}/`.toLowerCase())) return true;
    const inner = this.inner(full);
    const generated = /(^|\/)(saved|intermediate|binaries|deriveddatacache)(\/|$)/;
    if (inner === undefined || generated.test(inner.replace(/(^|\/)content(\/.*)?$/, ""))) return false;
    const folder = onDisk(full);
    if (!existsSync(folder)) return isContent(full) && !posix.basename(full).includes(".");
    return statSync(folder).isDirectory() && (posix.basename(inner) === "content" || findsAsset(folder));
  }

  private resolve(path: string): string {
    const slashes = path
      .trim()
      .replace(/^(~|\$HOME|\$\{HOME\})(?=$|[\\/])/, () => homedir())
      .replace(/^(\$PWD|\$\{PWD\}|%CD%)/, ".")
      .replaceAll("\\", "/");
    const start = slashes.startsWith("/") || /^[a-z]:/i.test(slashes) ? "/" : this.current;
    return posix.join(start, slashes).replace(/(.)\/$/, "$1");
  }
}

function onDisk(path: string): string {
  return path.replace(/^\/(?=[a-z]:)/i, "");
}

function findsAsset(folder: string): boolean {
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries.some((entry) =>
    entry.isDirectory() ? findsAsset(`${folder}/${entry.name}`) : isAssetName(entry.name),
  );
}

// Shell commands, read loosely enough to serve sh, cmd and PowerShell

interface Command {
  words: string[];
  outputs: string[];
  /** The scripts of each `$(…)` inside its double quotes. */
  substitutions: string[];
  document: string;
  isPiped: boolean;
}

const MAX_DEPTH = 8;
const DOCUMENT = /(?<!<)<<-?[ \t]*(['"]?)(\w+)\1([^\n]*)\n((?:.*\n)*?)[ \t]*\2[ \t]*(?=\r?\n|$)/g;
const TOKEN =
  /#.*|\d?[<>]+[&|]?|\|\||[\n|;&()`]|(?:"(?:\\"|[^"])*"?|'[^']*'?|\\[ "';()>]|\\(?!\n)|[^\s"'\\<>|;&()`])+/g;
const QUOTING = /"((?:\\"|[^"])*)"?|'([^']*)'?|\\([ "';()>])/g;
/** What can stand before the program: keywords, assignments, and wrappers with their options. */
const PREAMBLE =
  /^(if|then|else|do|while|!|\{\}?|sudo|env|command|exec|time|nohup|nice|timeout|xargs|call|busybox|foreach(-object)?|%|[-\d].*|\w+=.*)$/is;

function split(script: string): Command[] {
  const documents: string[] = [];
  const text = script.replace(DOCUMENT, (_all, _quote, _end, rest: string, body: string) => {
    return `<< ${documents.push(body) - 1} ${rest}`;
  });
  let command: Command = { words: [], outputs: [], substitutions: [], document: "", isPiped: false };
  const commands = [command];
  let redirect = "";
  for (const [token] of text.replaceAll("\\\n", " ").matchAll(TOKEN)) {
    if (/^\d?[<>]/.test(token)) {
      redirect = token;
    } else if (/^[\n|;&()`]/.test(token)) {
      if (command.words.length + command.outputs.length > 0) {
        commands.push((command = { words: [], outputs: [], substitutions: [], document: "", isPiped: false }));
      }
      command.isPiped ||= token === "|";
    } else if (!token.startsWith("#")) {
      const word = token.replace(QUOTING, (_all, double?: string, single?: string, escaped?: string) => {
        command.substitutions.push(...(double?.match(/(?<=\$\()[^)]*/g) ?? []));
        return double?.replaceAll('\\"', '"') ?? single ?? escaped ?? "";
      });
      if (redirect === "<<") command.document = documents[Number(word)] ?? "";
      else if (redirect.includes(">")) command.outputs.push(word);
      else if (redirect === "") command.words.push(word);
      redirect = "";
    }
  }
  return commands;
}

function inScript(script: string, place: Place, depth: number): string | undefined {
  if (depth > MAX_DEPTH) return undefined;
  const variables = new Map<string, string>();
  const expand = (word: string): string =>
    word.replace(/^\$\{?(\w+)\}?/, (all, name: string) => variables.get(name) ?? all);
  let listed: string[] = [];
  for (const command of split(script)) {
    const words = command.words.map(expand);
    const [first = "", name = "", , ...values] = words;
    const [, variable, value = ""] = /^(\w+)=(.*)/.exec(first) ?? [];
    if (variable !== undefined && words.length === 1) variables.set(variable, value);
    if (first === "for") variables.set(name, values.find(isAssetName) ?? values[0] ?? "");
    if (!command.isPiped) listed = [];
    const objection =
      place.changing(command.outputs.map(expand)) ??
      (command.substitutions.length > 0 ? inScript(command.substitutions.join("\n"), place, depth + 1) : undefined) ??
      inWords(words, listed, command.document, place, depth);
    if (objection !== undefined) return objection;
    if (listed.length === 0) listed = printedPaths(words);
  }
  return undefined;
}

/** `listed` holds the paths that an earlier command of the pipeline prints. */
function inWords(words: string[], listed: string[], document: string, place: Place, depth: number): string | undefined {
  const start = words.findIndex((word) => !PREAMBLE.test(word));
  if (start < 0 || depth > MAX_DEPTH) return undefined;
  const [name, args] = [program(words[start]), words.slice(start + 1)];
  const at = (option: RegExp): number => args.findIndex((word) => option.test(word));
  const after = (option: RegExp): string[] => (at(option) < 0 ? [] : args.slice(at(option) + 1));
  const own = args.filter((word, i) => !/^(-|\/[^*]$|[;+]$)/.test(word) && !/^--?exclude$/i.test(args[i - 1] ?? ""));
  const paths = [...own.map((word) => word.replace(/,$/, "")), ...listed];
  const destination = after(/^(-destination|--target-directory)$/i)[0] ?? own.at(-1) ?? "";
  const sources = own.filter((path) => path !== destination);
  const nested = (words: string[], paths: string[]): string | undefined => inWords(words, paths, "", place, depth + 1);
  const is = (names: string): boolean => names.split(" ").includes(name);

  if (is("cd pushd chdir set-location")) place.enter(paths[0] ?? "");
  if (is("rm rmdir unlink shred trash del erase rd remove-item ri")) {
    return at(/^-(filter|include)$/i) < 0 ? place.removing(paths) : place.changing(paths);
  }
  if (is("mv move move-item mi ren rename rename-item")) return place.changing(paths) ?? place.removing(sources);
  if (is("cp copy copy-item xcopy rsync install ln") && place.inner(destination) !== undefined) {
    return place.changing(place.holdsAssets(destination) ? [...sources, destination] : [destination]);
  }
  if (is("tee truncate touch patch clear-content new-item")) return place.changing(own);
  if (is("set-content add-content out-file"))
    return place.changing([after(/^-(literal|file)?path$/i)[0] ?? own[0] ?? ""]);
  if (is("sed perl") && at(/^(--in-place|-\w{0,3}i\w{0,3}(\.|$))/) >= 0) {
    // `s/old/New.umap/` is the script.
    return place.changing(paths.filter((path) => !path.endsWith("/")));
  }
  if (is("dd")) return place.changing(args.filter((word) => word.startsWith("of=")).map((word) => word.slice(3)));
  if (is("curl wget invoke-webrequest")) return place.changing(after(/^(-o|--output|-outfile)$/i).slice(0, 1));
  if (is("apply_patch")) return place.changing([document, ...args].flatMap(patched));
  if (is("git svn p4") && at(/^(--cached|--dry-run|-n|-m)$/) < 0) {
    const verb = /^(rm|delete|mv|move)$/;
    if (at(verb) >= 0 && at(verb) < 5)
      return nested([args[at(verb)]?.startsWith("m") ? "mv" : "rm", ...after(verb)], listed);
    if (name === "git" && discardsWork(args, place))
      return "that would discard uncommitted work all over the project. Ask the user.";
  }
  if (is("find"))
    return nested(at(/^-delete$/) < 0 ? after(/^-exec(dir)?$/) : ["rm"], printedPaths(words.slice(start)));
  if (is("sh bash zsh dash")) return inScript(after(/^-\w*c$/)[0] ?? document, place, depth + 1);
  if (is("cmd powershell pwsh eval")) {
    const rest = args.slice(at(/^(\/\/?[ck]|-c|-command)$/i) + 1);
    return rest.length === 1 ? inScript(rest[0] ?? "", place, depth + 1) : nested(rest, listed);
  }
  return undefined;
}

function discardsWork(args: string[], place: Place): boolean {
  const [verb, ...rest] = args[0] === "-C" ? args.slice(2) : args;
  const has = (option: RegExp): boolean => rest.some((word) => option.test(word));
  const paths = rest.filter((word) => !word.startsWith("-"));
  if (verb === "reset") return has(/^--hard$/);
  if (verb === "clean") return !has(/^-[a-z]*n/) && place.removing(paths.length > 0 ? paths : ["."]) !== undefined;
  return (
    (verb === "checkout" || verb === "restore") && !has(/^--staged$/) && paths.some((path) => place.inner(path) === "")
  );
}

/** Stand-ins for what a listing command prints: its asset patterns, or its folders when it has no pattern. */
function printedPaths([name, ...words]: string[]): string[] {
  if (!/^(find|ls|dir|get-childitem|gci|get-item|echo)$/.test(program(name))) return [];
  const end = words.findIndex((word) => word.startsWith("-exec"));
  const args = end < 0 ? words : words.slice(0, end);
  if (!args.some((word) => /^-(i?name|path|regex|empty|filter|include)$/i.test(word))) {
    return args.filter((word) => !word.startsWith("-"));
  }
  return args.filter((word, i) => isAssetName(word) && !/^(!|-not)$/.test(args[i - 2] ?? ""));
}

function program(word = ""): string {
  return word.replace(/^.*[\\/{]|\.exe$/gi, "").toLowerCase();
}
