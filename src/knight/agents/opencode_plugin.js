// Knight-managed: gives OpenCode's events to `knight hook`. `knight disconnect opencode` removes it.
import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, sep } from "node:path";

const knight = KNIGHT_SETTINGS;

const [program, ...args] = knight.command;
const timeout = 15_000;

/** The text that Knight adds for an event, or its reason to refuse a call. It is empty if anything fails. */
function ask(event) {
  return new Promise((resolve) => {
    const child = execFile(program, args, { timeout }, (_error, out) => {
      try {
        const answer = JSON.parse(out).hookSpecificOutput;
        resolve(answer.additionalContext ?? answer.permissionDecisionReason);
      } catch {
        resolve("");
      }
    });
    child.stdin?.on("error", () => {});
    child.stdin?.end(JSON.stringify(event));
  }).catch(() => "");
}

export const Knight = async ({ directory }) => {
  // OpenCode looks for skills before the first prompt.
  spawnSync(program, [...args, "--refresh"], { stdio: "ignore", timeout });

  /** By session: the opening brief, and the turn in progress. */
  const sessions = new Map();
  /** Subagents' sessions, whose prompts are not the user's words. */
  const children = new Set();
  const about = (id, name) => ({ session_id: id, cwd: directory, hook_event_name: name });

  async function start(id, source) {
    const name = children.has(id) ? "SubagentStart" : "SessionStart";
    const brief = await ask({ ...about(id, name), source });
    sessions.set(id, { turn: sessions.get(id)?.turn, brief });
  }

  function finish(id) {
    const session = sessions.get(id);
    if (!session?.turn?.reply) return;
    const { prompt, reply, turn_id } = session.turn;
    session.turn = undefined;
    const event = { ...about(id, "Stop"), prompt, turn_id, last_assistant_message: reply };
    // `opencode run` exits without waiting for event handlers.
    spawnSync(program, args, { input: JSON.stringify(event), timeout });
  }

  return {
    async config(config) {
      // A synced workspace lists its own copy of the context.
      const inside = (directory + sep).startsWith(knight.workspace + sep);
      const listed = config.instructions?.includes(knight.adapter);
      if (inside && listed && existsSync(join(knight.workspace, knight.adapter))) {
        config.instructions = config.instructions.filter((path) => path !== knight.context);
      }
    },

    async "chat.message"({ sessionID: id }, { message, parts }) {
      if (!sessions.has(id)) await start(id, "startup");
      if (children.has(id)) return;
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompt = typed.map((part) => part.text).join("\n");
      const session = sessions.get(id);
      session.turn = { prompt, turn_id: message.id };
      const text = await ask({ ...about(id, "UserPromptSubmit"), ...session.turn });
      // In the message rather than the system prompt, which stays the same and so stays cached.
      const last = typed.at(-1);
      if (text && last) parts.push({ ...last, id: `${last.id}k`, text, synthetic: true });
    },

    async "experimental.chat.system.transform"({ sessionID: id }, { system }) {
      const brief = sessions.get(id)?.brief;
      if (brief) system.push(brief);
    },

    async "experimental.text.complete"({ sessionID: id }, { text }) {
      const turn = sessions.get(id)?.turn;
      if (turn) turn.reply = text;
    },

    async "tool.execute.before"({ tool, sessionID: id }, { args: tool_input }) {
      const watched = knight.shellTools.includes(tool) || knight.writeTools.includes(tool);
      if (!watched || !existsSync(knight.guarded)) return;
      const reason = await ask({ ...about(id, "PreToolUse"), tool_name: tool, tool_input });
      if (reason) throw new Error(reason);
    },

    async "tool.execute.after"({ tool, sessionID: id, args: tool_input }, result) {
      if (!knight.shellTools.includes(tool) || !result?.metadata?.exit) return;
      const failure = { tool_name: tool, tool_input, error: result.output };
      const fix = await ask({ ...about(id, "PostToolUseFailure"), ...failure });
      if (fix) result.output += `\n\n${fix}`;
    },

    async event({ event: { type, properties } }) {
      if (type === "session.created" && properties.info?.parentID) children.add(properties.info.id);
      if (type === "session.idle") finish(properties.sessionID);
      if (type === "session.deleted") sessions.delete(properties.info?.id);
      if (type === "session.compacted" && sessions.has(properties.sessionID)) {
        await start(properties.sessionID, "compact");
      }
    },
  };
};
