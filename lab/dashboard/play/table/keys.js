// Turns key presses into commands.

const LETTERS = {
  d: ["take"],
  s: ["stock"],
  p: ["discard"],
  k: ["knock"],
  e: ["end"],
  x: ["pass"],
  h: ["hint"],
  g: ["follow"],
  u: ["undo"],
  n: ["proceed"],
  r: ["review"],
  "?": ["open", "help"],
  escape: ["cancel"],
};
/** The key for each of a hand's cards. Letters go on from 9, as every keyboard has them. */
export const PICK_KEYS = [..."123456789ABC"];
const ARROWS = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down" };
const TYPING =
  "input, textarea, select, [contenteditable], [role=combobox], [role=listbox], [role=dialog], dialog";

/** Listens on the whole page, so that play needs no click first. */
export function listenForKeys(root, { playing, enter }, signal) {
  // Set by the arrows at once, though their command may still be in the queue when Enter follows.
  let onCards = false;
  document.addEventListener("pointerdown", () => (onCards = false), { signal });

  function commandFor(event, target) {
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey)
      return key === "z" && !event.shiftKey && !event.altKey ? ["undo"] : null;
    if (event.altKey) return null;
    if (Object.hasOwn(LETTERS, key)) return LETTERS[key];
    if (PICK_KEYS.includes(key.toUpperCase())) return ["pick", PICK_KEYS.indexOf(key.toUpperCase())];
    // Elsewhere on the page the arrows, Enter and Space have their own uses.
    if (target !== document.body && !root.contains(target)) return null;
    if (Object.hasOwn(ARROWS, event.key)) {
      onCards = true;
      return ["arrow", ARROWS[event.key]];
    }
    const confirms = key === "enter" || key === " ";
    return confirms && (onCards || !target.matches("button, a, summary")) ? ["confirm"] : null;
  }

  document.addEventListener(
    "keydown",
    (event) => {
      const target = event.composedPath()[0];
      if (event.key === "Tab") onCards = false;
      if (!event.key || !playing() || target.closest?.(TYPING)) return;
      const command = commandFor(event, target);
      if (!command) return;
      event.preventDefault();
      // Or the next Enter, meant for the game, would press New match again.
      if (target.closest(".toolbar")) root.focus({ preventScroll: true });
      if (!event.repeat || command[0] === "arrow")
        enter({ name: command[0], value: command[1], typed: true });
    },
    { signal },
  );
}
