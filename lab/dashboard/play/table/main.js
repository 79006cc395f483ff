// The page: queues clicks and keys, sends them one at a time, and draws what the server answers.

import { spoken } from "./cards.js";
import { OTHER_COMMANDS, PAGE_COMMANDS, TURN_COMMANDS } from "./commands.js";
import { dialog } from "./dialogs.js";
import { button, h, patch } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { Link } from "./link.js";
import { lobby } from "./lobby.js";
import { keepScore, recall, remember, secretToken } from "./memory.js";
import { showChange } from "./motion.js";
import { waitingRoom } from "./room.js";
import { gameScreen } from "./game.js";

const NOTICE_MILLISECONDS = 5000;
const REPEATABLE = ["pick", "seek", "undo", "sound", "memoryAid"];
const MOVES = ["stock", "take", "knock"];
const LARGEST_RECORD_BYTES = 1_000_000;

class Page {
  screen = null;
  queue = [];
  selected = null;
  cursor = null;
  dialog = null;
  notice = "";
  closed = false;
  #wantedFocus = null;
  #lastClicked = null;
  #lastNotice = null;
  #steppedAt = 0;
  #timers = {};
  #listeners = new AbortController();

  constructor(parent, { send, fail }) {
    this.fail = fail;
    this.view = h("div");
    this.modal = h("dialog", { "aria-labelledby": "dialog-title" });
    this.voice = h("div", { class: "unseen", role: "log", "aria-label": "Commentary" });
    this.root = parent.appendChild(
      h("div", { class: "play", tabindex: -1 }, this.view, this.modal, this.voice),
    );
    const token = secretToken();
    const about = () => ({
      token,
      table: this.screen ? this.screen.at : recall("table"),
      memory_aid: recall("memoryAid"),
    });
    this.link = new Link(send, about, () => this.draw());
    this.#listen();
    this.post({ type: "look" });
    this.draw();
  }

  get table() {
    return this.screen?.table ?? null;
  }

  get opponent() {
    const keys = this.screen.opponents.map(({ key }) => key);
    return [recall("opponent"), "medium"].find((key) => keys.includes(key)) ?? keys[0];
  }

  #listen() {
    const { root, modal } = this;
    root.addEventListener("click", (event) => {
      if (event.target === modal) return this.enter({ name: "close" });
      const control = event.target.closest("[data-do]");
      // A double click must not deal twice, nor press whatever appears under the pointer after the first.
      const repeated =
        event.detail > 1 && !(control === this.#lastClicked && REPEATABLE.includes(control?.dataset.do));
      this.#lastClicked = control;
      if (!control || repeated || control.ariaDisabled === "true") return;
      if (event.detail && control.closest(".toolbar")) root.focus({ preventScroll: true });
      this.enter({ name: control.dataset.do, value: control.dataset.value });
    });
    root.addEventListener("submit", (event) => {
      event.preventDefault();
      this.enter({ name: event.target.dataset.submit });
    });
    root.addEventListener("change", ({ target }) => {
      if (target.type === "file") this.#readRecord(target);
      else if (target.dataset.change) this.enter({ name: target.dataset.change, value: target.value });
      else if (target.matches("select")) this.draw();
    });
    modal.addEventListener("close", () => !modal.open && this.enter({ name: "close" }));
    const playing = () => !this.dialog && (this.table !== null || this.link.busy);
    listenForKeys(root, { playing, enter: (input) => this.enter(input) }, this.#listeners.signal);
  }

  async #readRecord(field) {
    const [file] = field.files;
    if (!file) return;
    if (file.size > LARGEST_RECORD_BYTES) {
      this.say("That file is over 1 MB, too large to be a few rounds' records.");
      this.draw();
    } else {
      // As bytes, so that the server can tell how the file is encoded.
      const bytes = new Uint8Array(await file.arrayBuffer());
      this.enter({
        name: "load",
        value: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")),
      });
    }
    field.value = "";
  }

  enter(input) {
    this.notice = "";
    // A first hint can wait long for a compile. A click gives up on following it, so the table is never stuck.
    if (!input.typed && this.queue[0]?.name === "follow" && this.table?.hint?.pending) this.queue = [];
    if (input.name in PAGE_COMMANDS) PAGE_COMMANDS[input.name](this, input.value);
    else this.queue.push(input);
    this.#work();
    this.draw();
  }

  /** Reads each input against the answer to the one before, so that typing ahead means what it would mean slowly. */
  #work() {
    clearTimeout(this.#timers.computer);
    while (this.queue.length && !this.link.busy) {
      const { name, value, typed } = this.queue[0];
      const { table } = this;
      const onTurn = name in TURN_COMMANDS;
      if (onTurn && typed && table) {
        if (table.next?.event === "hide" && MOVES.includes(name)) return this.post({ type: "hide" });
        if (table.computer_pause !== null) return this.post({ type: "advance", hurry: true });
        if (name === "follow" && table.hint?.pending) return;
      }
      this.queue.shift();
      if (table || !(onTurn || typed)) (TURN_COMMANDS[name] ?? OTHER_COMMANDS[name])(this, value);
    }
    const pause = this.table?.computer_pause ?? null;
    if (!this.link.busy && pause !== null) {
      const left = pause * 1000 - (performance.now() - this.#steppedAt);
      this.#timers.computer = setTimeout(() => this.post({ type: "advance" }), left);
    }
  }

  post(event) {
    this.link.post({ ...event, step: this.table?.step });
    this.root.dataset.busy = true;
  }

  receive(reply) {
    if (!this.link.accept(reply)) return;
    const before = this.screen;
    const [was, now] = [this.table, reply.screen.table];
    this.screen = reply.screen;
    this.link.poll = reply.screen.poll;
    if (before?.at !== this.screen.at) {
      remember("table", this.screen.at);
      this.dialog = this.cursor = null;
    }
    if (before?.at !== this.screen.at || was?.step !== now?.step) {
      this.selected = null;
      this.#steppedAt = performance.now();
      this.cursor = this.#focusedCard();
    }
    if (now?.study?.solved && now.study.number) keepScore(now.study.number, now.study.score);
    if (reply.notice && reply.notice.id !== this.#lastNotice) {
      this.#lastNotice = reply.notice.id;
      this.say(reply.notice.text);
    }
    this.#work();
    showChange(this, before?.at === this.screen.at ? was : null, () => this.draw());
  }

  #focusedCard() {
    const focused = this.root.getRootNode().activeElement;
    return focused?.dataset.do === "pick" ? Number(focused.dataset.value) : null;
  }

  say(text) {
    this.notice = text;
    this.announce(text);
    clearTimeout(this.#timers.notice);
    this.#timers.notice = setTimeout(
      () => {
        this.notice = "";
        this.draw();
      },
      NOTICE_MILLISECONDS + 40 * text.length,
    );
  }

  announce(text) {
    this.voice.append(h("p", {}, spoken(text)));
    while (this.voice.childElementCount > 4) this.voice.firstChild.remove();
  }

  open(name) {
    this.dialog = name;
  }

  find(id) {
    return this.root.querySelector(`[data-id="${id}"]`);
  }

  focusOn(id) {
    this.#wantedFocus = id;
  }

  #content() {
    const { screen } = this;
    if (!screen) return h("p", { class: "loading" }, "Setting the table…");
    if (screen.table) return gameScreen(this);
    return screen.room ? waitingRoom(this) : lobby(this);
  }

  draw() {
    try {
      const scope = this.root.getRootNode();
      const hadFocus = this.root.contains(scope.activeElement);
      const notice = this.notice && h("p", { class: "notice" }, this.notice);
      const lost = h(
        "div",
        { class: "banner problem", role: "alert", "data-id": "lost" },
        "The server is not answering. Your game is saved.",
        button("Retry", "reconnect"),
      );
      patch(this.view, [this.link.lost && lost, this.#content(), !this.dialog && notice]);
      patch(this.modal, this.dialog ? [dialog(this), notice] : []);
      if (this.dialog && !this.modal.open) this.modal.showModal();
      if (!this.dialog && this.modal.open) this.modal.close();
      if (this.#wantedFocus) this.find(this.#wantedFocus)?.focus();
      else if (hadFocus && !this.root.contains(scope.activeElement)) this.root.focus({ preventScroll: true });
      this.#wantedFocus = null;
      this.root.dataset.busy = this.link.busy || this.queue.length > 0;
    } catch (error) {
      this.fail(error);
    }
  }

  close() {
    this.closed = true;
    this.link.close();
    this.#listeners.abort();
    Object.values(this.#timers).forEach(clearTimeout);
  }
}

export const openTable = (parent, host) => new Page(parent, host);
