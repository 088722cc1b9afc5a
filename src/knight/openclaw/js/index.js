// Knight in OpenClaw. This file only carries the host's events to `knight bridge` and back.

import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { Child } from "./child.js";
import { flushPlan } from "./flush.js";
import { fromCommand, Turns } from "./turns.js";

/** @import { Api, CommandContext, Config, Facts, Message } from "./host.js" */
/** @typedef {{ text: string, data?: unknown, failed?: boolean }} Answer */
/** @typedef {ReturnType<typeof connect>} Knight */

/** @type {typeof import("./surface.json")} */
const surface = JSON.parse(readFileSync(new URL("./surface.json", import.meta.url), "utf8"));

// Seconds. A turn waits for the first two; "quick" requests never touch the index.
const QUICK = 8;
const RECALL = 4;
const SLOW = 120;

/** The host's tools that Knight is asked about only when the user has set a guard. */
const GUARDED = ["exec", "edit", "apply_patch"];

export default {
  id: "knight",
  name: "Knight",
  /** @param {Api} api */
  register(api) {
    const knight = connect(api);
    const holdsSlot = api.config.plugins?.slots?.memory === "knight";
    const answersMemory = holdsSlot || (api.pluginConfig?.mode ?? "archive") !== "archive";
    registerTools(api, knight, [...surface.tools, ...(answersMemory ? surface.memoryTools : [])]);
    registerTools(api, knight, surface.privateTools, true);
    registerHooks(api, knight);
    registerCommands(api, knight);
    registerCli(api, knight);
    if (holdsSlot) {
      api.registerMemoryCapability({
        promptBuilder: (/** @type {{ availableTools: Set<string> }} */ { availableTools }) =>
          availableTools.has("memory_search") ? surface.memoryPrompt : [],
        flushPlanResolver: flushPlan,
      });
    }
    api.registerService({ id: "knight", start: knight.serve, stop: knight.stop });
  },
};

/** @param {Api} api */
function connect(api) {
  // The host evaluates this module several times in one process; the copies share their state.
  const shared =
    /** @type {Record<symbol, { children: Map<string, Child>, turns: Turns, serving?: true }>} */ (
      /** @type {unknown} */ (globalThis)
    );
  const slot = Symbol.for("knight.openclaw");
  shared[slot] ??= { children: new Map(), turns: new Turns() };
  const state = shared[slot];
  const { children, turns } = state;
  const typed = api.pluginConfig?.executable ?? "~/.knight/bin/knight";
  const executable = typed.startsWith("~/") ? homedir() + typed.slice(1) : typed;

  /**
   * @param {string} method
   * @param {Facts} facts
   * @param {object} params
   * @param {number} seconds
   */
  async function ask(method, facts, params, seconds) {
    const child = children.get(executable) ?? new Child(executable, api.logger);
    children.set(executable, child);
    const host = hostFacts(api.runtime?.config?.current?.() ?? api.config);
    const request = {
      method,
      facts,
      params,
      host,
      settings: api.pluginConfig,
      serving: state.serving,
    };
    const quick = seconds === QUICK;
    try {
      return await child.ask(request, seconds, quick);
    } catch (error) {
      // A quick request changes no file, so a new child can safely be asked again.
      if (!(quick && /** @type {Error} */ (error).name === "ChildEnded")) throw error;
      return await child.ask(request, seconds, quick);
    }
  }

  /**
   * Like `ask`, but a failure is logged and gives undefined: the turn goes on without Knight.
   * @type {typeof ask}
   */
  const attempt = (method, ...rest) =>
    ask(method, ...rest).catch((/** @type {Error} */ error) => {
      api.logger.warn(`knight: ${method} failed: ${error.message}`);
    });

  return {
    turns,
    attempt,
    /** @type {(method: string, facts: Facts, params: object) => Promise<Answer>} */
    answer: async (method, facts, params) =>
      // The cause can name private paths, so it goes to the log and not to the conversation.
      (await attempt(method, facts, params, SLOW)) ?? { text: surface.unavailable, failed: true },
    /** Only a gateway runs services, and only there is it worth watching files. */
    serve() {
      state.serving = true;
      if (api.pluginConfig?.mode !== "agent-memory") void attempt("watch", {}, {}, SLOW);
    },
    stop() {
      children.get(executable)?.stop();
      children.delete(executable);
    },
  };
}

/**
 * The few settings that say who the owner is and how much fits; no token leaves the host.
 * @param {Config} config
 */
function hostFacts(config) {
  const allowed = Object.entries(config.channels ?? {}).map(([name, channel]) => [
    name,
    [channel, ...Object.values(channel?.accounts ?? {})].flatMap(
      (account) => account?.allowFrom ?? account?.dm?.allowFrom ?? [],
    ),
  ]);
  return {
    owners: config.commands?.ownerAllowFrom,
    allowed: Object.fromEntries(allowed),
    session: config.session,
    bindings: config.bindings,
    team: Boolean(config.gateway?.roles) || config.gateway?.auth?.mode === "trusted-proxy",
    slot: config.plugins?.slots?.memory,
    fileCap: config.agents?.defaults?.bootstrapMaxChars,
    totalCap: config.agents?.defaults?.bootstrapTotalMaxChars,
  };
}

/**
 * @param {Api} api
 * @param {Knight} knight
 * @param {{ name: string }[]} tools
 * @param {boolean} isPrivate Whether a turn that others will read goes without them.
 */
function registerTools(api, knight, tools, isPrivate = false) {
  for (const tool of tools) {
    api.registerTool(
      (context) => {
        knight.turns.offer(context);
        if (isPrivate && knight.turns.isShared(context)) return null;
        return {
          ...tool,
          label: tool.name,
          catalogMode: "direct-only", // Otherwise Tool Search hides it behind `tool_call`.
          async execute(/** @type {string} */ _id, /** @type {object} */ input) {
            const facts = knight.turns.tool(context);
            const { text, data, failed } = await knight.answer("tool", facts, {
              name: tool.name,
              input,
            });
            if (failed) throw new Error(text);
            return { content: [{ type: "text", text }], details: data };
          },
        };
      },
      { name: tool.name },
    );
  }
}

/**
 * @param {Api} api
 * @param {Knight} knight
 */
function registerHooks(api, { turns, attempt }) {
  api.on("before_model_resolve", async (_, context) => {
    const facts = turns.begin(context);
    turns.learn(context.sessionKey, await attempt("begin", facts, {}, QUICK));
  });

  api.registerHook(
    "agent:bootstrap",
    async ({ context }) => {
      const facts = { ...turns.of(context.sessionKey), folder: context.workspaceDir };
      const files = context.bootstrapFiles;
      /** @type {(string | null)[] | undefined} */
      const contents = await attempt("bootstrap", facts, { files }, QUICK);
      if (!contents) return;
      // The host caches its file objects, so one that changes is copied.
      context.bootstrapFiles = files.flatMap((file, index) => {
        const content = contents[index];
        if (content === null) return [];
        return content === (file.content ?? "") ? file : { ...file, content };
      });
    },
    { name: "knight-bootstrap" },
  );

  api.on("before_prompt_build", async (event, context) => {
    const facts = turns.hook(context);
    const prompt = event.currentUserMessage ?? event.prompt;
    const last = event.messages?.findLast(({ role }) => role === "assistant")?.timestamp;
    const [sources, recalled] = await Promise.all([
      attempt("context", facts, { last }, QUICK),
      attempt("recall", facts, { prompt }, RECALL),
    ]);
    return {
      appendSystemContext: [sources, recalled?.brief].filter(Boolean).join("\n\n"),
      prependContext: recalled?.passages,
    };
  });

  api.on(
    "before_tool_call",
    async (event, context) => {
      const facts = turns.of(context.sessionKey);
      const name = event.toolName ?? "";
      if (GUARDED.includes(name) && !turns.mayBeGuarded(context.sessionKey)) return undefined;
      // What a tool writes is no concern of a guard's, and may be large.
      const { content, edits, ...input } = event.params ?? {};
      const blockReason = await attempt("guard", facts, { name, input }, QUICK);
      return blockReason ? { block: true, blockReason } : undefined;
    },
    { matcher: ["memory_search", "memory_get", "write", ...GUARDED] },
  );

  api.on("subagent_spawned", async (_, context) => {
    const facts = turns.of(context.requesterSessionKey);
    await attempt("spawned", facts, { child: context.childSessionKey }, QUICK);
  });

  api.on("agent_end", async ({ messages, success }, context) => {
    await attempt("capture", turns.ending(context), { messages: lastTurn(messages), success }, 25);
  });
}

/**
 * The newest question and what the model said to it, out of the whole history.
 * @param {Message[]} messages
 */
function lastTurn(messages = []) {
  const reply = messages.findLastIndex(({ role }) => role === "assistant");
  const start = messages.findLastIndex(({ role }, index) => role === "user" && index < reply);
  return start < 0 ? [] : messages.slice(start).filter(({ role }) => role !== "toolResult");
}

/**
 * @param {Api} api
 * @param {Knight} knight
 */
function registerCommands(api, knight) {
  for (const { name, description } of surface.commands) {
    api.registerCommand({
      name,
      description,
      acceptsArgs: true,
      async handler(/** @type {CommandContext} */ context) {
        const { text } = await knight.answer("command", fromCommand(context), {
          name,
          text: context.args,
        });
        return { text };
      },
    });
  }
}

/**
 * @param {Api} api
 * @param {Knight} knight
 */
function registerCli(api, knight) {
  const description = "Search and read Knight's notes";
  const descriptors = ["knight", "basic-memory"].map((name) => ({
    name,
    description,
    hasSubcommands: true,
  }));
  api.registerCli(
    ({ program, workspaceDir }) => {
      for (const descriptor of descriptors) {
        const root = program.command(descriptor.name).description(description);
        for (const { name, words, help, options } of surface.cli) {
          const command = root.command(`${name} ${words}`.trim()).description(help);
          for (const option of options) command.option(option.flags, option.help, option.default);
          command.option("--json", "print JSON").action(async () => {
            const { json, ...input } = command.opts();
            const params = { name, text: command.args.join(" "), input };
            const { text, data, failed } = await knight.answer(
              "cli",
              { folder: workspaceDir },
              params,
            );
            knight.stop();
            const shown = json && !failed ? JSON.stringify(data, null, 2) : text;
            (failed ? process.stderr : process.stdout).write(`${shown}\n`);
            if (failed) process.exitCode = 1;
          });
        }
      }
    },
    { descriptors },
  );
}
