"use strict";
const form = document.querySelector("form");
const statusLine = document.getElementById("status");
const trees = document.getElementById("trees");
const tools = document.getElementById("tools");
const download = document.getElementById("download");
const COLUMNS = ["ID", "Word", "Lemma", "UPOS", "XPOS", "Features", "Head", "Relation"];
let latest = 0;

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function showEntities(figure, entities) {
  const line = add(figure, "p");
  line.className = "entities";
  for (const [text, type] of entities) {
    const entity = add(line, "span", text);
    entity.className = "entity";
    add(entity, "small", type);
  }
}

function showWords(figure, words, isOpen) {
  const details = add(figure, "details");
  details.open = isOpen;
  add(details, "summary", "Lemmas and features");
  const table = add(details, "table");
  const header = add(table, "tr");
  COLUMNS.forEach((name) => add(header, "th", name));
  for (const word of words) {
    const row = add(table, "tr");
    // Spaces between features let a long list of them wrap.
    const features = COLUMNS.indexOf("Features");
    word.forEach((cell, at) => add(row, "td", at === features ? cell?.replaceAll("|", " ") : cell));
  }
}

function showTools(answer, isDetected) {
  tools.hidden = Boolean(answer.error);
  if (answer.error) return;
  document.getElementById("language").textContent =
    `Parsed as ${answer.language}${isDetected ? " (chosen automatically)" : ""}`;
  URL.revokeObjectURL(download.href);
  download.href = URL.createObjectURL(new Blob([answer.conllu], { type: "text/plain" }));
}

function show(tree, index) {
  const figure = add(trees, "figure");
  add(figure, "figcaption", tree.text).dir = "auto";
  const picture = add(figure, "div");
  picture.className = "picture";
  picture.innerHTML = tree.svg; // The server has escaped its words.
  if (tree.entities.length > 0) showEntities(figure, tree.entities);
  const list = add(figure, "ul");
  for (const match of tree.matches.filter((names) => names.length > 0)) {
    add(list, "li", match.map(([name, word]) => `${name}: ${word}`).join(", "));
  }
  showWords(figure, tree.words, index === 0);
}

async function ask() {
  const body = new URLSearchParams(new FormData(form));
  try {
    const response = await fetch("trees", { method: "POST", body });
    return response.ok ? await response.json() : { error: await response.text() };
  } catch {
    return { error: "The server does not answer. Is it still running?" };
  }
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const turn = ++latest;
  statusLine.className = "";
  statusLine.textContent = "Parsing…";
  const isDetected = form.elements.model.value === "";
  const answer = await ask();
  if (turn !== latest) return;
  trees.replaceChildren();
  answer.trees?.forEach(show);
  showTools(answer, isDetected);
  statusLine.className = answer.error ? "failed" : "";
  statusLine.textContent = answer.error ?? answer.summary;
});

form.elements.data.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
