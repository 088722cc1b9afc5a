// What the host says about each turn. It says it in pieces: hooks name the trigger, only tool
// factories get the owner flag, and the bootstrap hook gets nothing but the session key.
// The pieces are put together here; what they mean is decided in Python.

/** @import { CommandContext, Facts, HookContext, ToolContext } from "./host.js" */
/** @typedef {{ shared: boolean, sharedWithOwner: boolean, guarded: boolean }} Verdict */

const KEPT = 2000;

export class Turns {
  /** The latest turn of each session, which the host runs one at a time. */
  #latest = /** @type {Map<string | undefined, Facts>} */ (new Map());

  /** What Knight said as each session's latest turn began. */
  #verdicts = /** @type {Map<string | undefined, Verdict | undefined>} */ (new Map());

  /**
   * @param {string | undefined} key
   * @param {Verdict | undefined} verdict
   */
  learn(key, verdict) {
    keep(this.#verdicts, key, verdict);
  }

  /** @param {ToolContext} context */
  isShared(context) {
    const verdict = this.#verdicts.get(context.sessionKey);
    return context.senderIsOwner ? verdict?.sharedWithOwner : verdict?.shared;
  }

  /** @param {string | undefined} key */
  mayBeGuarded(key) {
    return this.#verdicts.get(key)?.guarded !== false;
  }

  /** @param {string | undefined} key */
  of(key) {
    return this.#latest.get(key) ?? { key };
  }

  /**
   * A new turn: nothing said about the last one holds.
   * @param {HookContext} context
   */
  begin(context) {
    return this.#keep(fromHook(context));
  }

  /** @param {HookContext} context */
  hook(context) {
    const [known, now] = [this.of(context.sessionKey), fromHook(context)];
    return this.#keep(
      sameSpeaker(known, now) ? { ...now, owner: known.owner, address: known.address } : now,
    );
  }

  /** @param {HookContext} context */
  ending(context) {
    const known = this.of(context.sessionKey);
    if (!known.run || known.run !== context.runId) return fromHook(context);
    this.#keep({ ...known, run: undefined });
    return known;
  }

  /**
   * Tools are also listed for the control UI, which must not take over someone's running turn.
   * @param {ToolContext} context
   */
  offer(context) {
    const [known, now] = [this.of(context.sessionKey), this.tool(context)];
    if (!known.run || sameSpeaker(known, now)) this.#keep(now);
  }

  /** @param {ToolContext} context */
  tool(context) {
    const known = this.of(context.sessionKey);
    return {
      ...known,
      session: context.sessionId,
      folder: context.workspaceDir,
      channel: context.messageChannel,
      sender: context.requesterSenderId,
      chat: context.nativeChannelId,
      address: context.deliveryContext?.to,
      owner: context.senderIsOwner,
    };
  }

  /** @param {Facts} facts */
  #keep(facts) {
    keep(this.#latest, facts.key, facts);
    return facts;
  }
}

/** @type {<T>(map: Map<string | undefined, T>, key: string | undefined, value: T) => void} */
function keep(map, key, value) {
  map.delete(key);
  map.set(key, value);
  if (map.size > KEPT) map.delete(map.keys().next().value);
}

/** @type {(one: Facts, other: Facts) => boolean} */
const sameSpeaker = (one, other) => one.sender === other.sender && one.channel === other.channel;

/**
 * @param {HookContext} context
 * @returns {Facts}
 */
function fromHook(context) {
  return {
    key: context.sessionKey,
    session: context.sessionId,
    run: context.runId,
    folder: context.workspaceDir,
    channel: context.channel ?? context.messageProvider,
    sender: context.senderId,
    chat: context.chatId,
    trigger: context.trigger,
    origin: context.inputProvenance?.kind,
    source: context.inputProvenance?.sourceSessionKey,
  };
}

/**
 * @param {CommandContext} context
 * @returns {Facts}
 */
export function fromCommand(context) {
  return {
    key: context.sessionKey,
    channel: context.channel,
    sender: context.senderId,
    address: context.from,
    owner:
      context.senderIsOwner ??
      (context.gatewayClientScopes?.includes("operator.admin") || undefined),
  };
}
