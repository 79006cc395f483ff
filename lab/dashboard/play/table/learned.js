// What the saved games tell of each player, who can then be given a seat.

import { button, h } from "./dom.js";

function portrait({ name, rounds, habits, file }, index) {
  return h(
    "li",
    { class: "moment-card", "data-id": `learned-${index}` },
    h("h3", {}, h("bdi", {}, name), h("small", { class: "quiet" }, ` from ${rounds}`)),
    habits.map((habit) => h("p", {}, habit)),
    file &&
      h(
        "div",
        { class: "choices" },
        button("Give them a seat", "seatLearned", { value: index, kind: "main" }),
        button("Save as a file", "saveLearned", { value: index }),
      ),
  );
}

function whyEmpty({ working, elsewhere }) {
  if (working) return "Reading your saved games…";
  const others = `You have played ${elsewhere.join(" and ")}: choose a game at the top of the page.`;
  const advice = elsewhere.length > 0 ? others : "Play a match, or load its records.";
  return `You have no finished round of this game yet. ${advice}`;
}

export function learnedScreen(learned) {
  return h(
    "div",
    { class: "match-review", "data-id": "learned" },
    h(
      "header",
      { class: "toolbar" },
      h(
        "div",
        { class: "title" },
        h("h2", {}, learned.title),
        h("p", {}, "From the finished rounds of your saved and loaded matches, as you saw them."),
      ),
      h("div", { class: "tools" }, button("Menu", "send", { value: "menu" })),
    ),
    learned.players.length > 0
      ? h("ol", { class: "moments", "aria-busy": learned.working }, learned.players.map(portrait))
      : h("p", { role: "status" }, whyEmpty(learned)),
  );
}
