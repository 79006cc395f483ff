// The Advisor's page. An edit shows at once, and goes to the server with every message until acknowledged.

import { laidOut, spoken, withCards } from "./cards.js";
import { deck, neighbour, packOf, spell } from "./deck.js";
import { button, h, patch } from "./dom.js";
import { Link } from "./link.js";
import { felt, look, placeId, textBoxes } from "./places.js";
import { Position } from "./position.js";

const NARROW = 420;
const ON_CARDS = ["choose", "put", "remove"];
// Each takes the page, and the data of the control that was used.
const COMMANDS = {
  choose(page, { value, index, byKey }) {
    page.choose({ name: value, index: Number(index) });
    if (byKey) page.focus = `card:${page.cursor}`;
  },
  put(page, { value, stay }) {
    const { position, chosen } = page;
    const row = chosen && position.row(chosen.name);
    const inPack = packOf(position.screen).cards.includes(value);
    if (!row || !(inPack || position.extras(row).some(([card]) => card === value))) return;
    const from = position.put(value, chosen).map((place) => `, moved from ${position.placeWords(place)}`);
    if (!stay) page.choose(position.after(chosen));
    const next = position.placeWords(page.chosen);
    page.say(`${row.label}: ${look(position, row, value)[1]}${from.join("")}. Next: ${next}.`);
    if (inPack) page.cursor = value;
  },
  takeTop(page) {
    page.position.edits.drawn = "top";
    page.say("You took the top discard.");
  },
  remove(page) {
    if (!page.chosen) return;
    page.position.remove(page.chosen);
    page.say(`Removed from: ${page.position.row(page.chosen.name).label}.`);
  },
  done(page) {
    page.focus = page.chosen && placeId(page.chosen);
    page.chosen = null;
  },
  back(page) {
    page.focus = page.chosen && placeId(page.chosen);
  },
  clear(page) {
    page.position.clear();
    page.choose(page.firstPlace);
    page.say("The table is clear.");
  },
  knock({ position }, { value }) {
    position.edits.knocked = position.value("knocked") === Number(value) ? 0 : Number(value);
  },
  toss({ position }) {
    position.edits.tossed = !position.value("tossed");
  },
  turn({ position }, { text }) {
    const turn = Math.min(Math.max(Math.round(text), 1), position.screen.last_turn);
    position.edits.turn = text === "" ? null : turn;
  },
  step(page, { value }) {
    COMMANDS.turn(page, { text: page.position.value("turn") + Number(value) });
    page.say(`Turn ${page.position.value("turn")}.`);
  },
  follow(page) {
    page.position.edits.turn = null;
    page.focus = "step:1";
  },
  type({ position }, { value, text }) {
    position.edits[value] = text;
  },
  typing(page) {
    page.typing = !page.typing;
  },
};

class Page {
  position = null;
  chosen = null;
  /** The card of the deck that Tab stops at. */
  cursor = null;
  typing = false;
  /** The id of the control that should have the focus once the page is drawn. */
  focus = null;
  #queue = [];
  /** The first part of a card's name, whose rest may follow. */
  #typed = null;
  #spelling = false;
  #moved = false;
  /** The box with text in it that has not been entered yet. */
  #unfinished = null;

  constructor(parent, { send, fail }) {
    this.fail = fail;
    this.view = h("div", { class: "advisor" });
    this.voice = h("div", { class: "unseen", role: "log", "aria-label": "Changes" });
    this.root = parent.appendChild(h("div", { class: "play", tabindex: -1 }, this.view, this.voice));
    this.link = new Link(
      send,
      () => ({}),
      () => this.draw(),
    );
    this.#listen();
    this.link.post({});
    this.draw();
  }

  get firstPlace() {
    return { name: "hand", index: this.position.screen.first_known };
  }

  get #focused() {
    return this.root.getRootNode().activeElement;
  }

  #listen() {
    const { root } = this;
    root.addEventListener("click", (event) => {
      const data = event.target.closest("[data-do]")?.dataset;
      this.#typed = null;
      if (data) this.#enter({ ...data, byKey: !event.detail });
    });
    root.addEventListener("input", ({ target }) => {
      this.#unfinished = target;
    });
    root.addEventListener("change", ({ target }) => {
      this.#unfinished = null;
      this.#enter({ do: target.dataset.change, value: target.dataset.value, text: target.value });
    });
    root.addEventListener("keydown", (event) => {
      if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
      // Streamlit has letter keys of its own.
      event.stopPropagation();
      if (this.#key(event.key, event.target.dataset)) event.preventDefault();
    });
  }

  /** Whether the key meant something. With the focus on a place it acts there, and the focus moves on. */
  #key(key, focused) {
    if (!this.position) return false;
    const { screen } = this.position;
    const next = focused.id?.startsWith("card:") && neighbour(screen, focused.value, key);
    // Space presses a button, unless it comes between typed cards.
    const spelled = (key !== " " || this.#spelling) && spell(screen, this.#typed, key);
    if (key !== "Shift") [this.#typed, this.#spelling] = [spelled?.typed, Boolean(spelled)];
    const edits = ["Backspace", "Delete"].includes(key) ? [{ do: "remove" }] : spelled?.inputs;
    const edit = edits?.length > 0;
    if (next) {
      this.cursor = next;
      this.focus = `card:${next}`;
      this.draw();
    } else if (edit && focused.do === "choose") this.#enter({ ...focused }, ...edits, { do: "back" });
    else if (edit) this.#enter(...edits);
    else if (key === "Escape") this.#enter({ do: "back" });
    return Boolean(next || spelled || edit);
  }

  #enter(...inputs) {
    this.#queue.push(...inputs);
    this.#work();
  }

  /** An input waits for what only the server can tell, so it always means what it would mean slowly. */
  #mustWait({ do: command }) {
    const { unread, turnUnknown } = this.position;
    return command === "step" ? turnUnknown : unread && ON_CARDS.includes(command);
  }

  #work() {
    const { position } = this;
    const before = JSON.stringify(position.edits);
    while (this.#queue.length && !this.#mustWait(this.#queue[0])) {
      const input = this.#queue.shift();
      COMMANDS[input.do](this, input);
      this.#keepChoiceOnTable();
    }
    if (JSON.stringify(position.edits) !== before) this.link.post(position.message);
    this.draw();
  }

  #keepChoiceOnTable() {
    if (!this.chosen) return;
    const row = this.position.row(this.chosen.name);
    if (!row) this.chosen = this.firstPlace;
    else
      this.chosen.index = Math.min(
        this.chosen.index,
        row.size ? row.size - 1 : this.position.cards(row).length,
      );
  }

  choose(place) {
    this.chosen = place;
    this.#moved = true;
  }

  say(text) {
    this.voice.append(h("p", {}, text));
    while (this.voice.childElementCount > 3) this.voice.firstChild.remove();
  }

  receive(reply) {
    if (!this.link.accept(reply)) return;
    const { screen } = reply;
    const newGame = screen.game !== this.position?.screen.game;
    this.position = new Position(screen);
    const { cards } = packOf(screen);
    if (!cards.includes(this.cursor)) this.cursor = cards[0];
    // On a phone an open deck would hide the table from a newcomer.
    if (newGame) this.chosen = screen.recorded || this.root.clientWidth < NARROW ? null : this.firstPlace;
    this.typing ||= screen.rows.some(({ cards }) => cards === null);
    this.#keepChoiceOnTable();
    this.#work();
  }

  /** The answer never outlasts the cards that it was for. */
  #answer() {
    const lost = {
      kind: "problem",
      text: "The server is not answering. Your cards are kept until it is back.",
    };
    const waiting = this.link.busy && { kind: "waiting", text: "Weighing your moves…" };
    const { kind, text } = (this.link.lost && lost) || waiting || this.position.screen.answer;
    return h(
      "div",
      { class: ["answer", kind], role: "status", "data-id": "answer" },
      h("p", { "aria-hidden": true }, withCards(text)),
      h("span", { class: "unseen" }, spoken(text)),
    );
  }

  #content() {
    if (!this.position) return [h("p", { class: "loading" }, "Setting the table…")];
    const { position, chosen, typing } = this;
    return [
      this.#answer(),
      h("div", { ...laidOut(position.screen.shape), "data-id": "felt" }, felt(this)),
      chosen && deck(this),
      h(
        "div",
        { class: "buttons", "data-id": "tools" },
        button("Clear the table", "clear"),
        button("Type the cards", "typing", { "aria-expanded": typing }),
      ),
      typing && textBoxes(this),
    ];
  }

  draw() {
    try {
      const find = (id) => this.root.querySelector(`[data-id="${id}"]`);
      const hadFocus = this.root.contains(this.#focused);
      patch(this.view, this.#content());
      for (const box of this.root.querySelectorAll("input")) {
        if (box !== this.#unfinished && box.value !== box.defaultValue) box.value = box.defaultValue;
      }
      if (this.focus) find(this.focus)?.focus({ preventScroll: true });
      else if (hadFocus && !this.root.contains(this.#focused)) this.root.focus({ preventScroll: true });
      if (this.#moved && this.chosen) find(placeId(this.chosen)).scrollIntoView({ block: "nearest" });
      this.focus = null;
      this.#moved = false;
      this.root.dataset.busy = this.link.busy;
    } catch (error) {
      this.fail(error);
    }
  }

  close() {
    this.link.close();
  }
}

export const openTable = (parent, host) => new Page(parent, host);
