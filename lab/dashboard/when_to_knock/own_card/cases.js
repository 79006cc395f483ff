// The card's other rules: lists of cases, each with its conditions. A control's value is its path, "take 0 1".

import { button, h, plural } from "./dom.js";
import { numberWords } from "./squares.js";

// The ends of a longer range are only the most that a card can hold, and mean nothing to a player.
const LONGEST_PLAIN_RANGE = 40;

const capital = (text) => text[0].toUpperCase() + text.slice(1);
const casesOf = (page, list) => page.draft.lists[list.name] ?? list.cases;

/** What a path leads to, in the draft's own copy of its list. */
function follow(page, path) {
  const [name, ...places] = path.split(" ");
  const [at, index] = places.map(Number);
  const list = page.sheet.lists.find((each) => each.name === name);
  page.draft.lists[name] ??= structuredClone(list.cases);
  const cases = page.draft.lists[name];
  return { list, cases, at, index, conditions: cases[at]?.conditions };
}

function newCondition(list, name) {
  const [low, high] = list.facts[name].range;
  return [name, Math.ceil((low + high) / 2), high];
}

export const LIST_COMMANDS = {
  open(page, { value }) {
    page.openList = page.openList === value ? null : value;
  },
  addCase(page, { value, text }) {
    const { list, cases } = follow(page, value);
    cases.push({ conditions: [newCondition(list, text)], prefer: Object.keys(list.preferences)[0] ?? null });
  },
  addCondition(page, { value, text }) {
    const { list, conditions } = follow(page, value);
    conditions.push(newCondition(list, text));
  },
  removeCase(page, { value }) {
    const { list, cases, at } = follow(page, value);
    cases.splice(at, 1);
    page.focus = `open:${list.name}`;
  },
  removeCondition(page, { value }) {
    const { list, cases, at, conditions, index } = follow(page, value);
    conditions.splice(index, 1);
    // What is left would always fit, or belongs on the map.
    const idle = conditions.every(([name]) => list.facts[name].in_table);
    if (idle && !cases[at].prefer) cases.splice(at, 1);
    page.focus = `open:${list.name}`;
  },
  raise(page, { value }) {
    const { list, cases, at } = follow(page, value);
    cases.splice(at - 1, 0, ...cases.splice(at, 1));
    page.focus = `raise:${list.name} ${at - 1}`;
  },
  prefer(page, { value, text }) {
    const { cases, at } = follow(page, value);
    cases[at].prefer = text;
  },
  low(page, { value, text }) {
    const { conditions, index } = follow(page, value);
    conditions[index].splice(1, 2, Number(text), Math.max(Number(text), conditions[index][2]));
  },
  high(page, { value, text }) {
    const { conditions, index } = follow(page, value);
    conditions[index].splice(1, 2, Math.min(Number(text), conditions[index][1]), Number(text));
  },
  truth(page, { value, text }) {
    const { conditions, index } = follow(page, value);
    conditions[index].splice(1, 2, Number(text), Number(text));
  },
};

function select(label, command, path, chosen, choices) {
  return h(
    "select",
    {
      "aria-label": label,
      "data-id": `${command}:${path}`,
      "data-change": command,
      "data-value": path,
      "data-chosen": chosen,
    },
    choices.map(([value, words]) => h("option", { value, disabled: value === "" }, words)),
  );
}

function bound(label, command, path, value, [low, high]) {
  const chosen = Math.min(Math.max(value, low), high);
  const whole = Array.from({ length: high - low + 1 }, (_, step) => low + step);
  const values = [...new Set([...whole, high, chosen])].sort((first, second) => first - second);
  const end = high - low > LONGEST_PLAIN_RANGE && { low, high }[command];
  const choices = values.map((each) => [each, each === end ? "any" : numberWords(each)]);
  return select(label, command, path, chosen, choices);
}

function condition(list, path, [name, low, high]) {
  const { meaning, truth, range } = list.facts[name];
  const answers = [
    [1, "yes"],
    [0, "no"],
  ];
  return h(
    "div",
    { class: "condition", "data-id": name },
    h("span", {}, capital(meaning)),
    truth
      ? select(meaning, "truth", path, low, answers)
      : [
          bound(`${meaning}, from`, "low", path, low, range),
          "to",
          bound(`${meaning}, to`, "high", path, high, range),
        ],
    button("×", "removeCondition", { value: path, "aria-label": `Remove: ${meaning}`, kind: "small" }),
  );
}

/** A list of the facts that are `wanted` and that can differ at this table. */
function adder(label, command, path, list, wanted) {
  const facts = Object.entries(list.facts).filter(
    ([name, fact]) => fact.range[0] < fact.range[1] && wanted(name, fact),
  );
  const choices = facts.map(([name, { meaning }]) => [name, capital(meaning)]);
  return select(label, command, path, "", [["", `${label}…`], ...choices]);
}

function oneCase(list, { conditions, prefer }, at) {
  const path = `${list.name} ${at}`;
  const isNew = (name) => !conditions.some(([used]) => used === name);
  const preferences = Object.entries(list.preferences).map(([name, words]) => [name, capital(words)]);
  return h(
    "div",
    { class: "case", role: "group", "aria-label": `Case ${at + 1}` },
    conditions.length ? conditions.map((each, index) => condition(list, `${path} ${index}`, each)) : "Always",
    prefer && select("Among the slots that fit", "prefer", path, prefer, preferences),
    h(
      "div",
      { class: "tools", "data-id": "tools" },
      adder("And only if", "addCondition", path, list, isNew),
      prefer && button("Move up", "raise", { value: path, off: at === 0, kind: "small" }),
      button("Remove", "removeCase", { value: path, kind: "small" }),
    ),
  );
}

function oneList(page, list) {
  const cases = casesOf(page, list);
  const isOpen = page.openList === list.name;
  const heading = [
    h("span", {}, h("b", {}, `${capital(list.name)}. `), list.meaning),
    h("span", { class: "tag" }, cases.length ? plural(cases.length, "case") : "never"),
  ];
  return h(
    "div",
    { class: "list", "data-id": list.name },
    button(heading, "open", { value: list.name, "aria-expanded": isOpen }),
    isOpen && cases.map((each, at) => oneCase(list, each, at)),
    isOpen && adder("Add a case about", "addCase", list.name, list, (_, fact) => !fact.in_table),
  );
}

export function caseLists(page) {
  return h(
    "section",
    { "data-id": "lists" },
    h("h3", {}, "Edit the rules"),
    h("p", { class: "quiet" }, "A case fits if all its conditions hold."),
    page.sheet.lists.map((list) => oneList(page, list)),
  );
}
