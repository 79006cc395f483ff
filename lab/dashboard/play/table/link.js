// The line to the server. Events are numbered, and each is sent again until it is acknowledged.

import { randomName } from "./memory.js";

const TICK_MILLISECONDS = 50;
const RESEND_MILLISECONDS = 1000;
const PATIENCE_MILLISECONDS = 6000;

export class Link {
  #page = randomName();
  #number = 0;
  #waiting = null;
  #sentAt = 0;
  #since = 0;
  #beat = 0;
  #timer;
  /** Seconds between requests for news, or null where there can be none. */
  poll = null;
  lost = false;

  /** `about` gives what goes with every message, so that a restarted server can carry on from any of them. */
  constructor(send, about, changed) {
    Object.assign(this, { send, about, changed });
    this.#timer = setInterval(() => this.#tick(), TICK_MILLISECONDS);
  }

  get busy() {
    return this.#waiting !== null;
  }

  post(event) {
    this.#waiting = { ...event, number: ++this.#number };
    this.#since = performance.now();
    this.transmit();
  }

  transmit() {
    this.#sentAt = performance.now();
    this.send({ ...this.about(), page: this.#page, event: this.#waiting, beat: ++this.#beat });
  }

  /** Whether a reply is news. One from before the waiting event is not; its answer will follow. */
  accept(reply) {
    if (reply?.page !== this.#page) {
      this.transmit();
      return false;
    }
    if (this.busy && reply.acknowledged < this.#number) return false;
    this.#waiting = null;
    this.lost = false;
    return true;
  }

  #tick() {
    const now = performance.now();
    if (this.busy && !this.lost && now - this.#since > PATIENCE_MILLISECONDS) {
      this.lost = true;
      this.changed();
    }
    const pause = this.busy || document.hidden ? RESEND_MILLISECONDS : this.poll * 1000;
    if ((this.busy || this.poll) && now - this.#sentAt >= pause) this.transmit();
  }

  close() {
    clearInterval(this.#timer);
  }
}
