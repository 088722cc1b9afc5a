// The parts of OpenClaw's plugin API that Knight uses, as types.

/** @typedef {{ info(line: string): void, warn(line: string): void }} Logger */

/**
 * @typedef {object} Api
 * @property {Config} config
 * @property {{ config?: { current?(): Config } }} [runtime]
 * @property {{ mode?: string, executable?: string }} [pluginConfig]
 * @property {Logger} logger
 * @property {(hook: string, handler: (event: HookEvent, context: HookContext) => unknown, options?: object) => void} on
 * @property {(event: string, handler: (event: { context: Bootstrap }) => unknown, options: object) => void} registerHook
 * @property {(factory: (context: ToolContext) => object | null, options: object) => void} registerTool
 * @property {(command: object) => void} registerCommand
 * @property {(registrar: (cli: { program: Command, workspaceDir?: string }) => void, options: object) => void} registerCli
 * @property {(service: object) => void} registerService
 * @property {(capability: object) => void} registerMemoryCapability
 */

/**
 * @typedef {object} Config
 * @property {{ ownerAllowFrom?: unknown[] }} [commands]
 * @property {Record<string, Senders & { accounts?: Record<string, Senders> }>} [channels]
 * @property {{ roles?: object, auth?: { mode?: string } }} [gateway]
 * @property {{ slots?: { memory?: string } }} [plugins]
 * @property {{ defaults?: AgentDefaults }} [agents]
 * @property {object} [session]
 * @property {object[]} [bindings]
 */

/** @typedef {{ allowFrom?: unknown[], dm?: { allowFrom?: unknown[] } }} Senders */

/**
 * @typedef {object} AgentDefaults
 * @property {number} [bootstrapMaxChars]
 * @property {number} [bootstrapTotalMaxChars]
 * @property {string} [userTimezone]
 * @property {{ memoryFlush?: { enabled?: boolean, softThresholdTokens?: number, forceFlushTranscriptBytes?: number | string, model?: string } }} [compaction]
 */

/**
 * @typedef {object} HookEvent
 * @property {string} [prompt]
 * @property {string} [currentUserMessage]
 * @property {Message[]} [messages]
 * @property {boolean} [success]
 * @property {string} [toolName]
 * @property {Record<string, unknown>} [params]
 */

/** @typedef {{ role: string, content?: unknown, timestamp?: number }} Message */

/**
 * @typedef {object} HookContext
 * @property {string} [sessionKey]
 * @property {string} [sessionId]
 * @property {string} [runId]
 * @property {string} [workspaceDir]
 * @property {string} [channel]
 * @property {string} [messageProvider]
 * @property {string} [senderId]
 * @property {string} [chatId]
 * @property {string} [trigger]
 * @property {{ kind: string, sourceSessionKey?: string }} [inputProvenance]
 * @property {string} [childSessionKey]
 * @property {string} [requesterSessionKey]
 */

/**
 * @typedef {object} ToolContext
 * @property {string} [sessionKey]
 * @property {string} [sessionId]
 * @property {string} [workspaceDir]
 * @property {string} [messageChannel]
 * @property {string} [requesterSenderId]
 * @property {string} [nativeChannelId]
 * @property {{ to?: string }} [deliveryContext]
 * @property {boolean} [senderIsOwner]
 */

/**
 * @typedef {object} CommandContext
 * @property {string} [args]
 * @property {string} [sessionKey]
 * @property {string} [channel]
 * @property {string} [senderId]
 * @property {string} [from]
 * @property {boolean} [senderIsOwner]
 * @property {string[]} [gatewayClientScopes]
 */

/** @typedef {{ name: string, path: string, content?: string }} BootstrapFile */
/** @typedef {{ sessionKey?: string, workspaceDir: string, bootstrapFiles: BootstrapFile[] }} Bootstrap */

/**
 * @typedef {object} Command A command of the Commander library.
 * @property {(usage: string) => Command} command
 * @property {(text: string) => Command} description
 * @property {(flags: string, help: string, fallback?: string) => Command} option
 * @property {(run: () => Promise<void>) => Command} action
 * @property {() => Record<string, unknown>} opts
 * @property {string[]} args
 */

/**
 * @typedef {object} Facts One turn; `audience.py` documents the fields.
 * @property {string} [key]
 * @property {string} [session]
 * @property {string} [run]
 * @property {string} [folder]
 * @property {string} [channel]
 * @property {string} [sender]
 * @property {string} [chat]
 * @property {string} [address]
 * @property {boolean} [owner]
 * @property {string} [trigger]
 * @property {string} [origin]
 * @property {string} [source]
 */

export {};
