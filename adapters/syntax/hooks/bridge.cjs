// Runs a hook that was written for one client in another. Written by plugconv; needs Node 18 or later.
//
//   node plugconv-bridge.cjs --from claude:PreToolUse --to gemini:BeforeTool --run 'COMMAND'
//
// It turns the client's call into what COMMAND expects, and COMMAND's answer into what the client obeys.
// A guard that cannot be asked denies. Any other hook that cannot be run does nothing.
"use strict";
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

/**
 * @typedef {Record<string, any>} Json
 * @typedef {object} Protocol In its templates, `"$name"` stands for a value.
 * @property {Record<string, string>} events The general name of each event.
 * @property {Record<string, string[]>} tools What each tool can do.
 * @property {{prefix: string, separator: string | null, scoped: boolean, flattened: string}} mcp
 * @property {Record<string, "root" | "data" | "project">} supplies The variables that hooks get.
 * @property {Record<string, Json>} payloads Stdin: the part for `*`, and that for the event.
 * @property {Record<string, string>} inputs Its keys in a tool's input.
 * @property {any} output A tool's result.
 * @property {Record<string, Json | null>} replies Stdout, by `event.outcome` or by outcome.
 * @property {{shell: string, blocks: number[], guardBlocks: number[], plain: Record<string, string>}} script
 * @property {Record<string, string[]>} [only] The abilities that an event is limited to.
 * @property {Record<string, string>} [subjects] What an event's matcher sees, if not the tool.
 * @property {Record<string, string>} [sources] Its own words for how a session began.
 * @typedef {{protocol: Protocol, name: string, event: string}} Side
 * @typedef {{block?: string, ask?: string, allow?: boolean, context?: string, message?: string, input?: Json}} Answer
 */

/** @type {Record<string, Protocol>} */
const PROTOCOLS = /** @type {any} */ ({});
/** @type {{name: string, servers: string[], data: string}} */
const PLUGIN = /** @type {any} */ ({});

/** @type {(value: any) => boolean} */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
/** @type {(text: string) => any} */
const parse = (text) => JSON.parse(text.replace(/^\uFEFF/, ""));

/** Puts values into a template. @type {(template: any, values: Json) => any} */
function fill(template, values) {
  if (typeof template === "string" && template.startsWith("$")) return values[template.slice(1)];
  if (Array.isArray(template)) return template.map((item) => fill(item, values));
  if (!isObject(template)) return template;
  return Object.fromEntries(Object.entries(template).map(([key, item]) => [key, fill(item, values)]));
}

/** The reverse of `fill`. @type {(template: any, data: any, values?: Json) => Json} */
function extract(template, data, values = {}) {
  if (typeof template === "string" && template.startsWith("$")) values[template.slice(1)] ??= data === "" ? undefined : data;
  else if (typeof template === "object") for (const key in template) extract(template[key], data?.[key], values);
  return values;
}

/** @type {(side: Side) => Json} */
const payload = ({ protocol: { payloads }, name, event }) => ({ ...payloads["*"], ...(payloads[name] ?? payloads[event]) });

/** @type {(input: Json, names: Record<string, string>) => Json} */
const rename = (input, names) => Object.fromEntries(Object.entries(input).map(([key, value]) => [names[key] ?? key, value]));
/** @type {(names: Record<string, string>) => Record<string, string>} */
const invert = (names) => Object.fromEntries(Object.entries(names).map(([general, own]) => [own, general]));

/** @type {(protocol: Protocol, server: string) => string} */
function mcpPrefix({ mcp }, server) {
  const name = mcp.scoped && PLUGIN.servers.includes(server) ? `plugin_${PLUGIN.name}_${server}` : server;
  const flat = [...name].map((letter) => (mcp.flattened.includes(letter) ? "_" : letter)).join("");
  return mcp.prefix + (mcp.separator === null ? "" : flat + mcp.separator);
}

/** One call for each file of a patch. @type {(patch: string, cwd: string) => Json[]} */
function splitPatch(patch, cwd) {
  const [, ...parts] = patch.split(/^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to): (.*)$/m);
  const calls = [];
  for (let index = 0; index < parts.length; index += 3) {
    const lines = parts[index + 2].split(/\r?\n/);
    /** @type {(marks: string) => string} */
    const text = (marks) => lines.flatMap((line) => (line && marks.includes(line[0]) ? [line.slice(1)] : [])).join("\n");
    const file = path.resolve(cwd, parts[index + 1].trim());
    const adds = parts[index] === "Add File";
    const input = adds ? { path: file, content: `${text("+")}\n` } : { path: file, old: text("- "), new: text("+ ") };
    calls.push({ ability: adds ? "write" : "edit", input, fromPatch: true });
  }
  if (calls.length === 0) throw new Error("the patch names no file");
  return calls;
}

/** @type {(call: Json) => string} */
function joinPatch({ ability, input }) {
  /** @type {(mark: string, text?: string) => string} */
  const marked = (mark, text = "") => text.replace(/\n$/, "").replace(/^/gm, mark);
  const change = ability === "write" ? marked("+", input.content) : `@@\n${marked("-", input.old)}\n${marked("+", input.new)}`;
  return `*** Begin Patch\n*** ${ability === "write" ? "Add" : "Update"} File: ${input.path}\n${change}\n*** End Patch`;
}

/** The client's stdin, as calls in general terms. @type {(to: Side, stdin: Json, project?: string) => Json[]} */
function readCalls(to, stdin, project) {
  const { protocol } = to;
  const call = extract(payload(to), stdin);
  call.cwd ??= call.project ?? project ?? process.cwd();
  call.project = project ?? call.project ?? call.cwd;
  call.source = invert(protocol.sources ?? {})[call.source] ?? call.source;
  if (!/Tool$|^toolFailure$|^permission$/.test(to.event)) return [call];
  if (typeof call.tool !== "string") throw new Error("the call names no tool");
  const text = extract(protocol.output, call.output).text;
  call.text = typeof text === "string" ? text : JSON.stringify(call.output);
  const input = typeof call.input === "string" && call.input.startsWith("{") ? parse(call.input) : (call.input ?? {});
  if (call.tool === "apply_patch") return splitPatch(input.command ?? input.input ?? input, call.cwd).map((file) => ({ ...call, ...file }));
  if (!isObject(input)) throw new Error("the call's input is not an object");
  const abilities = protocol.tools[call.tool];
  if (abilities) {
    const general = rename(input, invert(protocol.inputs));
    if (typeof general.path === "string") general.path = path.resolve(call.cwd, general.path);
    return [{ ...call, input: general, ability: "old" in general && abilities.includes("edit") ? "edit" : abilities[0] }];
  }
  const { prefix, separator } = protocol.mcp;
  const rest = call.tool.slice(prefix.length);
  if (!call.tool.startsWith(prefix) || (separator !== null && !rest.includes(separator))) return [{ ...call, input }];
  const own = separator === null ? undefined : PLUGIN.servers.find((server) => call.tool.startsWith(mcpPrefix(protocol, server)));
  const server = own ?? (separator === null ? (PLUGIN.servers[0] ?? "mcp") : rest.split(separator)[0]);
  const before = own || separator === null ? mcpPrefix(protocol, server) : prefix + server + separator;
  return [{ ...call, input, ability: "mcp", server, mcpTool: call.tool.slice(before.length) }];
}

/** The values for the script's stdin. @type {(from: Side, call: Json) => Json} */
function spell({ protocol, name }, call) {
  const now = new Date();
  const values = { ...call, event: name, milliseconds: now.getTime(), time: now.toISOString(), loops: call.loops ?? Number(call.continuing ?? 0) };
  Object.assign(values, { continuing: values.loops > 0, source: protocol.sources?.[call.source ?? "startup"] ?? call.source ?? "startup" });
  if (!call.input) return values;
  const own = Object.keys(protocol.tools).find((tool) => protocol.tools[tool].includes(call.ability));
  const tool = call.ability === "mcp" ? mcpPrefix(protocol, call.server) + call.mcpTool : (own ?? call.tool);
  const isPatch = tool === "apply_patch";
  const input = isPatch ? { command: joinPatch(call) } : call.ability === "mcp" ? call.input : rename(call.input, protocol.inputs);
  const general = { command: call.input.command, path: call.input.path, old: call.input.old ?? "", new: call.input.new ?? call.input.content };
  const output = fill(protocol.output, call);
  const isJudgedByContents = call.ability === "read" && protocol.only?.[name] && fs.statSync(general.path, { throwIfNoEntry: false })?.isFile();
  const contents = isJudgedByContents ? fs.readFileSync(general.path, "utf8") : "";
  return { ...values, ...general, contents, tool, input, inputText: JSON.stringify(input), output, fromPatch: call.fromPatch || isPatch };
}

/** Whether a permission rule such as `Bash(git push:*)` may cover the call. @type {(rule: string, values: Json) => boolean} */
function covers(rule, values) {
  const [, tool, pattern = "*"] = /^([^(]*)(?:\((.*)\))?$/s.exec(rule) ?? [];
  const glob = pattern.replace(/[: ]\*$/, "*").replace(/^\.?\//, "").replace(/[^\w*]/g, "\\$&").replace(/\*+(\\\/)?/g, ".*");
  const isSameTool = tool === values.tool || (tool === "Edit" && values.tool === "Write");
  return isSameTool && new RegExp(`(^|[\\s;&|(/])${glob}($|\\s*[;&|)])`, "s").test(values.command ?? values.path ?? "");
}

/** What a script said, in whichever client's words. @type {(from: Side, run: Json, failsClosed: boolean) => Answer} */
function readAnswer({ protocol: { script }, event }, { status, stdout, stderr }, failsClosed) {
  /** @type {Json} */
  let said = {};
  const plain = stdout.trim();
  try {
    said = { ...parse(plain) };
  } catch {
    if (plain && status === 0 && script.plain[event]) return { [script.plain[event]]: plain };
  }
  const inner = said.hookSpecificOutput ?? {};
  const verdicts = [inner.permissionDecision, inner.decision?.behavior, said.permissionDecision, said.permission, said.behavior, said.decision];
  const reasons = [inner.permissionDecisionReason, inner.decision?.message, said.permissionDecisionReason, said.reason, said.agent_message];
  const given = [...reasons, said.followup_message, said.user_message, said.message, said.stopReason, stderr.trim()].find(Boolean);
  const reason = String(given ?? ((status !== 0 && plain) || `A hook of the ${PLUGIN.name} plugin stopped this.`));
  const [lowest, highest] = isGuard(event) ? script.guardBlocks : script.blocks;
  const code = status ?? 255;
  const stops = /[sS]top$/.test(event) ? said.followup_message : said.continue === false;
  if ((code >= lowest && code <= highest) || (failsClosed && code !== 0)) return { block: reason };
  if (verdicts.includes("deny") || verdicts.includes("block") || stops) return { block: reason };
  if (code !== 0) return {};
  return {
    ask: verdicts.includes("ask") ? reason : undefined,
    // Only a request for permission is granted. Elsewhere "allow" would skip a prompt that the user would have got.
    allow: event === "permission" && verdicts.includes("allow"),
    context: inner.additionalContext ?? said.additionalContext ?? said.additional_context,
    message: said.systemMessage,
    input: inner.updatedInput ?? inner.tool_input ?? said.modifiedArgs ?? said.updated_input,
  };
}

/** @type {(event: string) => boolean} */
const isGuard = (event) => event === "beforeTool" || event === "permission";

/** @type {(to: Side, answer: Answer) => Json} */
function reply({ protocol: { replies }, name, event }, answer) {
  /** @type {(outcome: string) => Json | null | undefined} */
  const template = (outcome) => (`${event}.${outcome}` in replies ? replies[`${event}.${outcome}`] : replies[outcome]);
  if (answer.ask && !template("ask")) answer.block ??= `${answer.ask} (The hook wants the user asked, which this client cannot do.)`;
  /** @type {Json} */
  const merged = {};
  for (const [outcome, value] of Object.entries(answer.block ? { block: answer.block } : answer)) {
    const { hookSpecificOutput, ...rest } = (value && fill(template(outcome), { event: name, value })) || {};
    Object.assign(merged, rest, hookSpecificOutput && { hookSpecificOutput: { ...merged.hookSpecificOutput, ...hookSpecificOutput } });
  }
  return merged;
}

/** @type {(from: Side, to: Side, options: Json) => Answer} */
function bridge(from, to, options) {
  /** @type {(folder: string) => string | undefined} */
  const supplied = (folder) => Object.keys(to.protocol.supplies).flatMap((name) => (to.protocol.supplies[name] === folder && process.env[name]) || [])[0];
  /** @type {Answer} */
  const all = {};
  for (const call of readCalls(to, parse(fs.readFileSync(0, "utf8")), supplied("project"))) {
    const values = spell(from, call);
    const subject = values[from.protocol.subjects?.[from.name] ?? (call.input ? "tool" : "subject")] ?? "";
    if (from.protocol.only?.[from.name]?.includes(call.ability) === false) continue;
    if ((options.match && !new RegExp(options.match).test(subject)) || (options.if && !covers(options.if, values))) continue;

    const home = process.env.HOME ?? process.env.USERPROFILE ?? "";
    const folders = { root: path.dirname(__dirname), data: supplied("data") ?? path.join(home, PLUGIN.data.slice(1)), project: call.project };
    /** @type {Json} */
    const env = { ...process.env, PLUGCONV_ROOT: folders.root, PLUGCONV_DATA: folders.data, PLUGCONV_PROJECT: folders.project };
    /** @type {(text: string) => string} */
    const expand = (text) => text.replace(/\$\{(\w+)\}/g, (_, name) => env[name] ?? "");
    // A script that serves several clients picks its protocol by these variables, so it must see only its own client's.
    for (const name in to.protocol.supplies) delete env[name];
    for (const [name, folder] of Object.entries(from.protocol.supplies)) env[name] = folders[folder];
    for (const pair of options.env) env[pair.split("=")[0]] = expand(pair.slice(pair.indexOf("=") + 1));
    if (/DATA/.test(options.run + options.env)) fs.mkdirSync(folders.data, { recursive: true });

    const onWindows = process.platform === "win32" && options.windows;
    const [shell, ...words] = onWindows ? ["powershell", "-Command", expand(options.windows)] : [from.protocol.script.shell, "-c", options.run];
    const input = JSON.stringify(fill(payload(from), values));
    const run = spawnSync(shell, words, { input, env, cwd: options.cwd ? expand(options.cwd) : call.cwd, encoding: "utf8", maxBuffer: Infinity });
    // A script need not read its stdin, so a broken pipe is no failure.
    if (run.error && run.status === null) throw run.error;

    const answer = readAnswer(from, run, options["on-failure"] === "deny");
    if (answer.block) return answer;
    if (answer.input && values.fromPatch) throw new Error("a change to the input cannot be applied to a patch");
    const changed = answer.input && call.ability !== "mcp" ? rename(rename(answer.input, invert(from.protocol.inputs)), to.protocol.inputs) : answer.input;
    const context = [all.context, answer.context].filter(Boolean).join("\n");
    Object.assign(all, { ...answer, ask: all.ask ?? answer.ask, context, input: changed && { ...(call.ability === "mcp" ? {} : rename(call.input, to.protocol.inputs)), ...changed } });
  }
  return all;
}

/** @type {Json} */
const options = { env: [] };
for (let index = 2; index < process.argv.length; index += 2) {
  const [name, value] = [process.argv[index].slice(2), process.argv[index + 1]];
  options[name] = name === "env" ? [...options.env, value] : value;
}
const [from, to] = [options.from, options.to].map((side) => {
  const [client, name] = side.split(":");
  return { protocol: PROTOCOLS[client], name, event: PROTOCOLS[client].events[name] };
});
/** @type {Answer} */
let answer;
try {
  answer = bridge(from, to, options);
} catch (error) {
  const why = `A hook of the ${PLUGIN.name} plugin could not be run: ${error instanceof Error ? error.message : error}`;
  answer = isGuard(to.event) ? { block: why } : { message: why };
}
const output = reply(to, answer);
if (Object.keys(output).length > 0) process.stdout.write(JSON.stringify(output));
