// The one `knight bridge` process: a JSON request per line in, a JSON answer per line out.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** @import { ChildProcessWithoutNullStreams } from "node:child_process" */
/** @import { Socket } from "node:net" */
/** @import { Logger } from "./host.js" */
/** @typedef {{ resolve(value: any): void, reject(error: Error): void }} Waiter */
/** @typedef {{ process: ChildProcessWithoutNullStreams, waiting: Map<number, Waiter> }} Running */

/** The process ended, or never started, with a request unanswered. */
class ChildEnded extends Error {
  /** @override */
  name = "ChildEnded";
}

/** Starts on the first request, and again on the first after it has died. */
export class Child {
  /** @type {Running | undefined} */
  #running;
  #count = 0;

  /**
   * @param {string} executable
   * @param {Logger} logger
   */
  constructor(executable, logger) {
    this.executable = executable;
    this.logger = logger;
  }

  /**
   * @param {Record<string, unknown> & { method: string }} request
   * @param {number} seconds How long to wait for the answer.
   * @param {boolean} [vital] Whether silence means that the process is stuck, not busy.
   * @returns {Promise<any>}
   */
  ask(request, seconds, vital = false) {
    const running = this.#running ?? this.#start();
    const id = ++this.#count;
    /** @type {NodeJS.Timeout} */
    let timer;
    return new Promise((resolve, reject) => {
      running.waiting.set(id, { resolve, reject });
      const giveUp = () => {
        if (!running.waiting.has(id)) return;
        reject(new Error(`no answer within ${seconds} s`));
        if (vital) this.#abandon(running).kill("SIGKILL");
      };
      // After the host has been busy itself, timers run before the answer in the pipe is read.
      timer = setTimeout(() => setImmediate(giveUp), seconds * 1000);
      running.process.stdin.write(`${JSON.stringify({ ...request, id })}\n`);
    }).finally(() => {
      clearTimeout(timer);
      running.waiting.delete(id);
    });
  }

  /** The bridge ends when its input does, which is also how it learns that the host was killed. */
  stop() {
    if (this.#running) this.#abandon(this.#running).stdin.end();
  }

  /** @param {Running} running */
  #abandon(running) {
    if (this.#running === running) this.#running = undefined;
    return running.process;
  }

  #start() {
    const process = spawn(this.executable, ["bridge"], { windowsHide: true });
    /** @type {Running} */
    const running = { process, waiting: new Map() };
    /** @param {string} why */
    const ended = (why) => {
      this.#abandon(running);
      for (const waiter of running.waiting.values()) waiter.reject(new ChildEnded(why));
    };
    process.on("error", (error) =>
      ended(`cannot start it (${error.message}). Install Knight and run: knight connect openclaw`),
    );
    process.on("close", (status, signal) => {
      const why = `${this.executable} ended with ${signal ?? `status ${status}`}`;
      if (this.#running === running) this.logger.warn(`knight: ${why}`);
      ended(why);
    });
    process.stdin.on("error", () => {}); // A broken pipe is followed by "close", which says why.
    createInterface(process.stdout).on("line", (line) => this.#hear(running, line));
    createInterface(process.stderr).on("line", (line) => this.logger.warn(`knight: ${line}`));
    // An idle child must not keep a one-shot command alive; a request's timer does that.
    process.unref();
    for (const pipe of process.stdio) /** @type {Socket} */ (pipe).unref();
    this.#running = running;
    return running;
  }

  /**
   * @param {Running} running
   * @param {string} line
   */
  #hear(running, line) {
    try {
      const answer = JSON.parse(line);
      const waiter = running.waiting.get(answer.id);
      running.waiting.delete(answer.id);
      if (answer.log) this.logger.info(`knight: ${answer.log}`);
      else if (answer.error) waiter?.reject(new Error(answer.error));
      else waiter?.resolve(answer.result);
    } catch {
      this.logger.warn(`knight: ${this.executable} printed something that is not an answer`);
    }
  }
}
