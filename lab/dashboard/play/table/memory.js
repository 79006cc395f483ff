// What the browser keeps: its secret token, switches, study scores and the drill's score.
// Each entry is checked on reading, and without storage the entries last as long as the page.

const PREFIX = "knock-lab.1.";
const isText = (value) => typeof value === "string" && value.length <= 200;
const isSwitch = (value) => typeof value === "boolean";
const isScore = (score) =>
  Array.isArray(score) && score.length === 3 && score.every((n) => Number.isInteger(n) && n >= 0);
const ENTRIES = {
  token: [null, (value) => typeof value === "string" && /^[0-9a-f]{32}$/.test(value)],
  table: [null, isText],
  name: ["", isText],
  opponent: ["medium", (value) => typeof value === "string"],
  sound: [true, isSwitch],
  memoryAid: [false, isSwitch],
  scores: [{}, (value) => value?.constructor === Object],
  drill: [null, (value) => Number.isInteger(value?.format)],
};
// On the window, as this module is loaded afresh each time the Play tab opens.
const unsaved = (window.knockLabUnsaved ??= new Map());

export function recall(name) {
  const [fallback, valid] = ENTRIES[name];
  if (unsaved.has(name)) return unsaved.get(name);
  try {
    const value = JSON.parse(localStorage.getItem(PREFIX + name));
    return valid(value) ? value : fallback;
  } catch {
    return fallback;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

/** The game that this tab was last at. A new tab begins at the browser's latest. */
export function lastTable() {
  try {
    const own = sessionStorage.getItem(`${PREFIX}table`);
    return own === null ? recall("table") : JSON.parse(own);
  } catch {
    return recall("table");
  }
}

export function rememberTable(code) {
  remember("table", code);
  try {
    sessionStorage.setItem(`${PREFIX}table`, JSON.stringify(code));
  } catch {
    // The browser's latest then stands in for it.
  }
}

export const randomName = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

export function secretToken() {
  const token = recall("token") ?? randomName();
  remember("token", token);
  return token;
}

/** A study's best [turns, hints, undos], or null while it is unsolved. */
export function bestScore(number) {
  const score = recall("scores")[number];
  return isScore(score) ? score : null;
}

export function keepScore(number, score) {
  const best = bestScore(number);
  const difference = best && score.map((count, index) => count - best[index]).find((gap) => gap !== 0);
  if (!best || difference < 0) remember("scores", { ...recall("scores"), [number]: score });
}

/** Takes the better of each study score from another of the player's browsers. */
export function adoptScores(scores) {
  for (const [number, score] of Object.entries(scores ?? {})) if (isScore(score)) keepScore(number, score);
}

export const isUnlocked = (number) =>
  number === 1 || bestScore(number - 1) !== null || bestScore(number) !== null;
