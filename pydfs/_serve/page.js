"use strict";
const form = document.querySelector("form");
const statusLine = document.getElementById("status");
const trees = document.getElementById("trees");
let latest = 0;

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function show(tree) {
  const figure = add(trees, "figure");
  add(figure, "figcaption", tree.text).dir = "auto";
  const picture = add(figure, "div");
  picture.className = "picture";
  picture.innerHTML = tree.svg; // The server has escaped its words.
  const list = add(figure, "ul");
  for (const match of tree.matches.filter((names) => names.length > 0)) {
    add(list, "li", match.map(([name, word]) => `${name}: ${word}`).join(", "));
  }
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
  const answer = await ask();
  if (turn !== latest) return;
  trees.replaceChildren();
  answer.trees?.forEach(show);
  statusLine.className = answer.error ? "failed" : "";
  statusLine.textContent = answer.error ?? answer.summary;
});

form.elements.data.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
