// What `page.py` put into the page.

/** @type {{messages: Record<string, string>, snapshot: Snapshot | null}} */
export const { messages, snapshot } = JSON.parse(
  document.getElementById("data")?.textContent ?? "",
);

/** Whether a server answers, and so whether anything can be changed. */
export const isLive = !snapshot;
