// @ts-check
// lingflow's mod. It carries events to `lingflow hook`, which makes every decision.
// Without an answer, Claude Code goes on as it would have.

const PROGRAM = "lingflow";

/**
 * @typedef {{type: string, tool_use_id?: string, content?: unknown}} Block
 * @typedef {{output?: string, compact?: boolean, messages?: unknown[], reminder?: string}} Answer
 * @typedef {{
 *   process: {run(argv: string[], options: {stdin: string}): Promise<{exitCode: number, stdout: string}>},
 *   session: {id(): Promise<string>},
 *   clock: {after(milliseconds: number, callback: () => void): unknown},
 *   command: {run(input: {command: string}): Promise<unknown>},
 * }} Engine
 * @typedef {{
 *   "tool.call": {tool_use_id: string, command: string},
 *   "session.append": {message: {content: Block[]}},
 *   "session.measure": {context: {tokens?: number, window: number}},
 *   "session.compact": {messages: unknown[], instructions?: string},
 * }} Events
 */

/**
 * @template {keyof Events} Name
 * @typedef {($: Engine, e: Events[Name], next: (e: Events[Name]) => Promise<any>) => Promise<unknown>} Handler
 */

/**
 * @param {Engine} $
 * @param {string} name
 * @param {object} fields
 * @returns {Promise<Answer>}
 */
async function ask($, name, fields) {
  const stdin = JSON.stringify({ hook_event_name: name, session_id: await $.session.id(), ...fields });
  const { exitCode, stdout } = await $.process.run([PROGRAM, "hook"], { stdin });
  return (exitCode === 0 && stdout && JSON.parse(stdout).mod) || {};
}

/** The commands that failed, by call, until their results are stored. @type {Map<string | undefined, string>} */
const failed = new Map();

/**
 * @param {{
 *   <Name extends keyof Events>(name: Name, handler: Handler<Name>): void,
 *   <Name extends keyof Events>(name: Name, filter: object, handler: Handler<Name>): void,
 * }} on
 */
export function register(on) {
  on("tool.call", { tool: "Bash" }, async ($, e, next) => {
    const result = await next(e);
    if (result.isError) failed.set(e.tool_use_id, e.command);
    return result;
  });

  on("session.append", { door: "tool-result" }, async ($, e, next) => {
    const content = [];
    for (const block of e.message.content) {
      const command = failed.get(block.tool_use_id);
      failed.delete(block.tool_use_id);
      const { output } = command ? await ask($, "ModOutput", { command, output: block.content }) : {};
      content.push(output ? { ...block, content: output } : block);
    }
    return next({ ...e, message: { ...e.message, content } });
  });

  on("session.measure", async ($, e, next) => {
    const { compact } = await ask($, "ModMeasure", e.context);
    // $.session.compact() would skip this mod's own handler, and no command starts inside an event.
    if (compact) $.clock.after(0, () => $.command.run({ command: "compact" }));
    return next(e);
  });

  on("session.compact", async ($, e, next) => {
    const { messages, reminder } = e.instructions ? {} : await ask($, "ModCompact", { messages: e.messages });
    if (!messages) return next(e);
    return { messages: reminder ? [...messages, { role: "user", text: reminder, toolUses: [] }] : messages };
  });
}
