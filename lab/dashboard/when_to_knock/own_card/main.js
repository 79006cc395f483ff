// The card editor. A change shows at once, and the whole draft goes to the server until it is acknowledged.

import { caseLists, LIST_COMMANDS } from "./cases.js";
import { button, h, patch } from "./dom.js";
import { Link } from "./link.js";
import { EVERY_COLUMN, isKnocking, neighbour, paint, squares } from "./squares.js";
import { bestChange, result } from "./verdict.js";

const POLL_SECONDS = 0.25;
// Each takes the page, and the data of the control that was used.
const COMMANDS = {
  ...LIST_COMMANDS,
  start(page, { value }) {
    page.draft = { base: value, squares: [], lists: {} };
  },
  square(page, { value }) {
    page.cursor = value;
    paint(page, [value], !isKnocking(page, value));
  },
  row(page, { value }) {
    const places = page.sheet.turns.map((turn) => `${turn} ${value}`);
    paint(page, places, !places.every((place) => isKnocking(page, place)));
  },
  column(page, { value }) {
    page.columnNumber = Number(value);
  },
  everyScore(page) {
    page.everyScore = !page.everyScore;
  },
};

class Page {
  screen = null;
  draft = null;
  columnNumber = 0;
  everyScore = false;
  /** The square that Tab stops at. */
  cursor = null;
  openList = null;
  /** The id of the control that should have the focus once the page is drawn. */
  focus = null;
  #earlier = [];
  /** While the mouse is dragged over squares, whether it makes them knock. */
  #painting = null;

  constructor(parent, { send, fail }) {
    this.fail = fail;
    this.root = parent.appendChild(h("div", { class: "play editor" }));
    this.link = new Link(
      send,
      () => ({}),
      () => this.draw(),
    );
    this.#listen();
    this.link.post({});
    this.draw();
  }

  get sheet() {
    return this.screen.sheet;
  }

  /** The one whose colours are shown. */
  get column() {
    return this.sheet.columns[Math.max(this.columnNumber, 0)];
  }

  /** Only the server knows the squares and the cases of another card to start from. */
  get #sheetIsOld() {
    return this.draft.base !== this.screen.draft.base;
  }

  #listen() {
    const { root } = this;
    const squareAt = ({ target }) => target.closest("[data-do=square]")?.dataset;
    root.addEventListener("pointerdown", (event) => {
      const square = event.pointerType === "mouse" && event.button === 0 && squareAt(event);
      this.#painting = square ? !isKnocking(this, square.value) : null;
      if (square) this.#enter(square);
    });
    root.addEventListener("pointerover", (event) => {
      const square = this.#painting !== null && event.buttons === 1 && squareAt(event);
      if (square && isKnocking(this, square.value) !== this.#painting) this.#enter(square, false);
    });
    root.addEventListener("click", (event) => {
      const control = event.target.closest("[data-do]");
      const paintedAlready = event.detail && this.#painting !== null;
      this.#painting = null;
      if (control && !control.ariaDisabled && !paintedAlready) this.#enter(control.dataset);
    });
    root.addEventListener("change", ({ target }) => {
      this.#enter({ do: target.dataset.change, value: target.dataset.value, text: target.value });
    });
    root.addEventListener("keydown", (event) => {
      // Streamlit has letter keys of its own.
      event.stopPropagation();
      const next = squareAt(event) && neighbour(this, squareAt(event).value, event.key);
      if (!next) return;
      event.preventDefault();
      this.cursor = next;
      this.focus = `square:${next}`;
      this.draw();
    });
  }

  /** A drag over many squares is one step for Undo. */
  #enter(input, isStep = true) {
    if (this.#sheetIsOld && !["start", "undo"].includes(input.do)) return;
    const before = JSON.stringify(this.draft);
    if (input.do === "undo") this.draft = JSON.parse(this.#earlier.pop());
    else COMMANDS[input.do](this, input);
    if (JSON.stringify(this.draft) !== before) {
      if (input.do !== "undo" && isStep) this.#earlier.push(before);
      this.link.post({ table: this.screen.table, draft: this.draft });
    }
    this.draw();
  }

  receive(reply) {
    if (!this.link.accept(reply)) return;
    const { screen } = reply;
    if (screen.table !== this.screen?.table) this.#earlier = [];
    else if (screen.revision !== this.screen.revision && !screen.problem) {
      this.#earlier.push(JSON.stringify({ base: this.screen.name, squares: [], lists: {} }));
    }
    if (screen.draft.base !== this.screen?.draft.base) {
      this.columnNumber = screen.sheet.has_columns ? Math.max(this.columnNumber, 0) : EVERY_COLUMN;
    }
    this.screen = screen;
    this.draft = structuredClone(screen.draft);
    this.columnNumber = Math.min(this.columnNumber, screen.sheet.columns.length - 1);
    this.link.poll = screen.waiting ? POLL_SECONDS : null;
    this.draw();
  }

  #content() {
    if (!this.screen) return [h("p", { class: "loading" }, "Laying out the card…")];
    const starts = this.screen.starts.map(([label, name]) =>
      button(label, "start", { value: name, "data-id": label }),
    );
    return [
      h(
        "div",
        { class: "starts", role: "group", "aria-label": "Start from", "data-id": "starts" },
        h("span", {}, "Start from"),
        starts,
      ),
      result(this, button("Undo", "undo", { off: !this.#earlier.length })),
      bestChange(this),
      h("div", { class: "card-parts", "data-id": "parts", "aria-busy": this.#sheetIsOld }, [
        squares(this),
        caseLists(this),
      ]),
    ];
  }

  draw() {
    try {
      patch(this.root, this.#content());
      for (const list of this.root.querySelectorAll("select")) {
        if (list.value !== list.dataset.chosen) list.value = list.dataset.chosen;
      }
      if (this.focus) this.root.querySelector(`[data-id="${this.focus}"]`)?.focus();
      this.focus = null;
      this.root.dataset.busy = this.link.busy || Boolean(this.screen?.waiting);
    } catch (error) {
      this.fail(error);
    }
  }

  close() {
    this.link.close();
  }
}

export const openTable = (parent, host) => new Page(parent, host);
