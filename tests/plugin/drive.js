// Registers the plugin twice, as OpenClaw does, and prints what one turn gets.
// Usage: node drive.js PLUGIN EXECUTABLE SCENE

const [file, executable, scene] = process.argv.slice(2);
const log = [];
const hooks = {};
const tools = {};
const commands = {};
const seen = { log };
for (const copy of [1, 2]) {
  const plugin = await import(`${file}?copy=${copy}`);
  plugin.default.register({
    config: {
      commands: { ownerAllowFrom: ["telegram:1"] },
      plugins: { slots: { memory: "knight" } },
    },
    pluginConfig: { executable, mode: "both", debug: true },
    logger: { info: (line) => log.push(line), warn: (line) => log.push(line) },
    on: (name, handler) => Object.assign(hooks, { [name]: handler }),
    registerTool: (factory, { name }) => Object.assign(tools, { [name]: factory }),
    registerCommand: ({ name, handler }) => Object.assign(commands, { [name]: handler }),
    registerMemoryCapability({ flushPlanResolver }) {
      const cfg = { agents: { defaults: { userTimezone: "Asia/Tokyo" } } };
      seen.flush = flushPlanResolver({ cfg, nowMs: Date.UTC(2026, 4, 8, 20) });
    },
    registerHook() {},
    registerCli() {},
    registerService() {},
  });
}

/** One direct message on the main key. Only the tool factory is told who owns the gateway. */
async function turn(senderId, senderIsOwner, words) {
  const [sessionKey, channel] = ["agent:main:main", "telegram"];
  const context = { sessionKey, channel, senderId, runId: words, trigger: "user" };
  hooks.before_model_resolve({}, context);
  const search = tools.bm_search({
    sessionKey,
    messageChannel: channel,
    requesterSenderId: senderId,
    senderIsOwner,
  });
  tools.bm_search({ sessionKey, senderIsOwner: true }); // the control UI lists the tools meanwhile
  const prompt = await hooks.before_prompt_build({ prompt: words, messages: [] }, context);
  const found = await search.execute("id", { query: "kiln" }).then(
    (result) => result.content[0].text,
    (error) => error.message,
  );
  const messages = [
    { role: "user", content: "An earlier question", timestamp: 1 },
    { role: "assistant", content: "An earlier answer" },
    { role: "user", content: words, timestamp: 2 },
    { role: "toolResult", content: found },
    { role: "assistant", content: "The answer" },
  ];
  await hooks.agent_end({ messages, success: true }, context);
  return { ...prompt, found };
}

if (scene === "stuck") {
  seen.prompt = await hooks.before_prompt_build({ prompt: "hi" }, {});
} else {
  seen.owner = await turn("9", true, "The owner's words");
  seen.stranger = await turn("2", false, "A stranger's words");
  seen.recall = await commands.recall({ args: "kiln", sessionKey: "agent:main:main" });
}
console.log(JSON.stringify(seen));
