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
  opponent: ["medium", isText],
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

export const isUnlocked = (number) =>
  number === 1 || bestScore(number - 1) !== null || bestScore(number) !== null;
