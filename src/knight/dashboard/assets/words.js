// Messages, numbers and dates in the workspace's language.

import { isLive, messages } from "./data.js";

const locale = document.documentElement.lang;
const DAY = 86_400_000;

/** The workspace's own day, which need not be the browser's. */
export const clock = { today: "" };

/**
 * A message, with `{name}` filled in from the values.
 * @param {string} message
 * @param {Values} [values]
 */
export function _(message, values = {}) {
  return (messages[message] ?? message).replace(/\{(\w+)\}/g, (_field, name) => {
    const value = values[name];
    return typeof value === "number" ? number(value) : String(value ?? "");
  });
}

/**
 * The form of a message that goes with a count, which fills `{count}`.
 * @param {string} singular
 * @param {string} plural
 * @param {number} count
 * @param {Values} [values]
 */
export function ngettext(singular, plural, count, values = {}) {
  return _(count === 1 || singular in messages ? singular : plural, { count, ...values });
}

/**
 * Marks a message that reaches the page in an answer, and is translated where it is shown.
 * @param {string} message
 */
export const N_ = (message) => message;

/** @param {number} value */
export const number = (value) => value.toLocaleString(locale);

/** @param {string} iso */
export const daysFromToday = (iso) =>
  Math.round((Date.parse(iso.slice(0, 10)) - Date.parse(clock.today)) / DAY);

/**
 * The ISO date some days from today.
 * @param {number} days
 */
export const dayAt = (days) =>
  new Date(Date.parse(clock.today) + days * DAY).toISOString().slice(0, 10);

/**
 * "Today", or "Mon, Jan 4", with the year if it is another.
 * @param {string | null | undefined} iso
 */
export function dayName(iso) {
  const away = iso ? daysFromToday(iso) : Number.NaN;
  if (!iso || Number.isNaN(away)) return "";
  // The file may be read on any later day.
  const near = isLive ? [_("Yesterday"), _("Today"), _("Tomorrow")][away + 1] : undefined;
  const isThisYear = iso.slice(0, 4) === clock.today.slice(0, 4);
  return (
    near ??
    new Date(iso.slice(0, 10)).toLocaleDateString(locale, {
      timeZone: "UTC",
      weekday: Math.abs(away) < 7 ? "short" : undefined,
      year: isThisYear ? undefined : "numeric",
      month: "short",
      day: "numeric",
    })
  );
}

/**
 * A day and a time, which the server gives in the workspace's zone.
 * @param {string} iso
 */
export const moment = (iso) => `${dayName(iso)} ${iso.slice(11, 16)}`;

/**
 * A size with its unit.
 * @param {number} count
 * @param {string} unit
 */
export function size(count, unit = "characters") {
  return unit === "bytes"
    ? ngettext("{count} byte", "{count} bytes", count)
    : ngettext("{count} character", "{count} characters", count);
}
