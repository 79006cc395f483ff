// The page: queues clicks and keys, sends them one at a time, and draws what the server answers.

import { spoken } from "./cards.js";
import { OTHER_COMMANDS, PAGE_COMMANDS, TURN_COMMANDS } from "./commands.js";
import { dialog } from "./dialogs.js";
import { button, h, patch } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { learnedScreen } from "./learned.js";
import { Link } from "./link.js";
import { lobby } from "./lobby.js";
import { adoptScores, keepScore, lastTable, recall, rememberTable, secretToken } from "./memory.js";
import { showChange } from "./motion.js";
import { adoptDrill, dealing, noteDrill } from "./puzzle.js";
import { reviewScreen, tellReview } from "./review.js";
import { waitingRoom } from "./room.js";
import { gameScreen } from "./game.js";

const NOTICE_MILLISECONDS = 5000;
const REPEATABLE = ["pick", "seek", "undo", "sound", "memoryAid"];
const MOVES = ["stock", "take", "knock"];
const GOING_ON = ["proceed", "confirm"];
const DOUBLED_MILLISECONDS = 500;
const FINGER_PIXELS = 24;
const LARGEST_RECORD_BYTES = 1_000_000;

const viewer = (table) => table?.board.seats.find(({ near }) => near)?.player;

const progress = () => ({ scores: recall("scores"), drill: recall("drill") });

function sceneName(screen) {
  const { kind, deal, showdown, next } = screen?.table ?? {};
  if (!kind || kind === "review") return `${screen?.at} ${screen?.room?.seated} ${!screen?.match_review} ${!screen?.learned}`;
  return [screen.at, deal, viewer(screen.table), !showdown, next?.event].join();
}

class Page {
  screen = null;
  queue = [];
  selected = null;
  cursor = null;
  dialog = null;
  subject = null;
  leftFrom = null;
  notice = "";
  closed = false;
  #wantedFocus = null;
  #lastPress = { at: 0 };
  #scene = { name: "", since: 0 };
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
      table: this.screen ? this.screen.at : lastTable(),
      memory_aid: recall("memoryAid"),
      progress: progress(),
      framed: window.top !== window,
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
      const control = event.target.closest("[data-do], form .button");
      if (event.target !== modal && !control) return;
      const { do: name, value } = control?.dataset ?? { do: "close" };
      const point = event.detail ? { x: event.clientX, y: event.clientY } : null;
      const { again, doubled } = this.#press({ key: point ? null : "Enter", point, name, value });
      if (doubled) return event.preventDefault();
      if (!name || control?.ariaDisabled === "true") return;
      if (point && control?.closest(".toolbar")) root.focus({ preventScroll: true });
      this.enter({ name, value, again });
    });
    root.addEventListener("keydown", (event) => {
      if (event.key === "Tab") this.#press({ key: "Tab" });
      // A held Enter would press each button that takes the focus in turn.
      if (event.key === "Enter" && event.repeat) event.preventDefault();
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
    const enter = (input) => {
      const key = GOING_ON.includes(input.name) ? "Enter" : `${input.name} ${input.value}`;
      const { again, doubled } = this.#press({ ...input, key });
      if (!doubled) this.enter({ ...input, again });
    };
    listenForKeys(root, { playing, enter }, this.#listeners.signal);
  }

  /** Whether a key or tap is the last one `again`, and so soon that it was `doubled` by accident. */
  #press({ key, point, name, value }) {
    const [last, at] = [this.#lastPress, performance.now()];
    const again = point
      ? Math.hypot(point.x - last.point?.x, point.y - last.point?.y) < FINGER_PIXELS
      : key === last.key;
    const carried = this.#scene.since > last.at && at - this.#scene.since < DOUBLED_MILLISECONDS;
    const repeatable = name === last.name && value === last.value && REPEATABLE.includes(name);
    const doubleTap = point && !repeatable && at - last.at < DOUBLED_MILLISECONDS;
    const doubled = again && (carried || doubleTap);
    if (!doubled) this.#lastPress = { key, point, name, value, at };
    return { again, doubled };
  }

  /** A scene ends when the cards are dealt, shown, hidden or handed on, or a dialog opens or closes. */
  #noteScene() {
    const name = `${sceneName(this.screen)} ${this.dialog}`;
    if (name !== this.#scene.name) this.#scene = { name, since: performance.now() };
  }

  /** What was typed blind may not spend a look or reach the next player, and what was said is not theirs to read. */
  #leaveScene(was, now) {
    const guarded = now?.next?.event === "hide" || (now?.kind === "device" && viewer(was) !== viewer(now));
    this.queue = this.queue.filter(({ name, again }) => !again && !(guarded && name in TURN_COMMANDS));
    this.voice.replaceChildren();
    this.notice = "";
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
      // A room is in the page's address instead.
      if (!this.screen.in_room) rememberTable(this.screen.at);
      this.dialog = this.cursor = null;
    }
    // A seat can be lost while a dialog about its table is open.
    if (was && !now) this.dialog = null;
    if (sceneName(before) !== sceneName(this.screen)) this.#leaveScene(was, now);
    if (before?.at !== this.screen.at || was?.step !== now?.step) {
      this.selected = null;
      this.#steppedAt = performance.now();
      this.cursor = this.#focusedCard();
    }
    const scoresChanged = this.#keepScores(reply.progress);
    if (reply.notice && reply.notice.id !== this.#lastNotice) {
      this.#lastNotice = reply.notice.id;
      this.say(reply.notice.text);
    }
    this.#work();
    if (scoresChanged && !this.link.busy) this.link.transmit();
    showChange(this, before?.at === this.screen.at ? was : null, () => this.draw());
    tellReview(this, before);
  }

  /** Whether the scores changed. On the player's own computer, the server keeps a copy for their other browsers. */
  #keepScores(others) {
    const before = JSON.stringify(progress());
    for (const other of others) {
      adoptScores(other?.scores);
      adoptDrill(other?.drill);
    }
    const study = this.table?.study;
    if (study?.solved && study.number) keepScore(study.number, study.score);
    noteDrill(this.screen);
    return before !== JSON.stringify(progress());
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

  open(name, subject = null) {
    this.dialog = name;
    this.subject = subject;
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
    if (screen.match_review) return reviewScreen(this);
    if (screen.learned) return learnedScreen(screen.learned);
    if (screen.dealing) return dealing(screen.dealing);
    return screen.room ? waitingRoom(this) : lobby(this);
  }

  draw() {
    try {
      this.#noteScene();
      const scope = this.root.getRootNode();
      const hadFocus = this.root.contains(scope.activeElement);
      const notice = this.notice && h("p", { class: "notice" }, this.notice);
      const lost = h(
        "div",
        { class: "banner problem", role: "alert", "data-id": "lost" },
        "The server is not answering. Your game is saved.",
        button("Retry", "reconnect"),
      );
      const unsaved = h(
        "p",
        { class: "banner", "data-id": "unsaved" },
        "This server cannot save games, so what you play lasts only until it stops.",
      );
      patch(this.view, [this.link.lost && lost, this.screen?.unsaved && unsaved, this.#content(), !this.dialog && notice]);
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
