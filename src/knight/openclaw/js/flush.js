// The hidden turn before compaction. The host asks for its plan synchronously, so this one piece
// cannot be left to Python; without a plan, the holder of the memory slot gets no flush at all.

/** @import { Config } from "./host.js" */

/** @param {{ cfg?: Config, nowMs?: number, contextWindowTokens?: number }} request */
export function flushPlan({ cfg, nowMs, contextWindowTokens }) {
  const chosen = cfg?.agents?.defaults?.compaction?.memoryFlush;
  if (chosen?.enabled === false) return null;
  const timeZone = cfg?.agents?.defaults?.userTimezone;
  const day = new Date(nowMs ?? Date.now()).toLocaleDateString("sv-SE", { timeZone });
  const relativePath = `memory/${day}.md`;
  const window = contextWindowTokens || Number.POSITIVE_INFINITY;
  const prompt =
    `Pre-compaction memory flush. Append to ${relativePath} the decisions, facts and open tasks ` +
    "of this conversation that are worth keeping and are not there yet, one list item each. " +
    "Change no other file and no earlier line. Then answer NO_REPLY.";
  return {
    softThresholdTokens: Math.floor(Math.min(chosen?.softThresholdTokens ?? 4000, window * 0.375)),
    reserveTokensFloor: Math.floor(Math.min(20000, window / 4)),
    forceFlushTranscriptBytes: bytes(chosen?.forceFlushTranscriptBytes ?? "2mb"),
    model: chosen?.model,
    prompt,
    systemPrompt: "The conversation is about to be compacted. The user does not see this turn.",
    relativePath,
  };
}

/** @param {number | string} size Such as 2048 or "2mb". */
function bytes(size) {
  const unit = /[kmgt]/.exec(String(size).toLowerCase())?.[0] ?? "b";
  return Math.round(Number.parseFloat(String(size)) * 1024 ** "bkmgt".indexOf(unit));
}
