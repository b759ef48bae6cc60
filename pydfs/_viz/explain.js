"use strict";
const element = (id) => document.getElementById(id);
const trace = JSON.parse(element("trace").textContent);
const drawn = [...document.querySelectorAll(".arc")];
const allArcs = trace.arcs.map((_, arc) => arc);
const lastStep = trace.stages.length + 1;
const stageName = trace.dense ? "Layer" : "Group";
const shownTemplates = 12;
let step = 0;
let chosen = null;

const modifierOf = (arc) => trace.arcs[arc][1];
const inTree = (arc) => trace.heads[modifierOf(arc) - 1] === trace.arcs[arc][0];
const nameOf = (arc) => trace.arcs[arc].map((at) => `${trace.words[at]} (${at})`).join(" → ");
const points = (score) => (score > 0 ? "+" : "") + (score / trace.unit).toFixed(2);

// The state of each arc that is still in play after a step.
function statesAfter(at) {
  if (at <= 0) return new Map(allArcs.map((arc) => [arc, "undetermined"]));
  if (at === lastStep) return new Map(allArcs.filter(inTree).map((arc) => [arc, "winner"]));
  const stage = trace.stages[at - 1];
  const states = new Map(stage.undetermined.map((arc) => [arc, "undetermined"]));
  for (const arc of stage.best) states.set(arc, states.has(arc) ? "best" : "winner");
  return states;
}

function describeStep(count) {
  if (step === 0) {
    const test = trace.dense ? "are within the first layer's reach" : "pass the length dictionary";
    return ["Candidates", `${count.undetermined} arcs ${test}.`];
  }
  if (step === lastStep) {
    return ["Final tree", `Decoded${trace.siblings ? " with sibling scores" : ""}, then labelled.`];
  }
  const stage = trace.stages[step - 1];
  const work = trace.dense ? "Scores for" : `${stage.templates.length} templates on`;
  return [
    `${stageName} ${step} of ${trace.stages.length}`,
    `${work} ${stage.scored.length} arcs: ${count.loser} lost, ` +
      `${count.undetermined + count.best} undetermined, ${count.winner} winners so far.`,
  ];
}

// Compares an arc with its word's best other arc, in the last group so far that scored it.
function compareWithRival(arc) {
  const stages = trace.stages.slice(0, step).filter((stage) => stage.scored.includes(arc));
  if (stages.length === 0) return null;
  const last = stages[stages.length - 1];
  const score = (one) => last.scores[last.scored.indexOf(one)];
  const rival = last.scored
    .filter((other) => other !== arc && modifierOf(other) === modifierOf(arc))
    .reduce((best, other) => (score(other) > score(best) ? other : best));
  const rows = stages.flatMap((stage, group) => {
    const [own, other] = [arc, rival].map((one) => stage.weights[stage.scored.indexOf(one)]);
    return stage.templates.map((name, t) => ({ name, group, own: own[t], other: other[t] }));
  });
  rows.sort((a, b) => Math.abs(b.own - b.other) - Math.abs(a.own - a.other));
  return { rival, rows, lead: score(arc) - score(rival), groups: stages.length };
}

function showReasons() {
  const comparison = chosen === null ? null : compareWithRival(chosen);
  const body = element("reasons").tBodies[0];
  body.replaceChildren();
  element("reasons").hidden = !comparison;
  if (!comparison) {
    element("verdict").textContent = chosen === null ? "" : "Nothing has scored this arc yet.";
    return;
  }
  const { rival, rows, lead, groups } = comparison;
  element("verdict").textContent =
    `After ${stageName.toLowerCase()} ${groups}, ${nameOf(chosen)} ` +
    `${lead < 0 ? "trails" : "leads"} ${nameOf(rival)} by ${Math.abs(lead / trace.unit).toFixed(2)}. ` +
    (trace.dense ? "Each layer added:" : `Of ${rows.length} templates, these differ most:`);
  for (const { name, group, own, other } of rows.slice(0, shownTemplates)) {
    const row = body.insertRow();
    for (const text of [name, group + 1, points(own), points(other), points(own - other)]) {
      row.insertCell().textContent = text;
    }
  }
}

function show() {
  const states = statesAfter(step);
  const before = statesAfter(step - 1);
  const count = { undetermined: 0, best: 0, winner: 0, loser: 0, gone: 0 };
  drawn.forEach((group, arc) => {
    const state = states.get(arc) ?? (before.has(arc) ? "loser" : "gone");
    count[state] += 1;
    group.setAttribute("class", `arc ${state}${arc === chosen ? " chosen" : ""}`);
    // Later elements are painted on top, and take the clicks.
    if (state === "best" || state === "winner") group.parentNode.append(group);
  });
  [element("step").textContent, element("summary").textContent] = describeStep(count);
  element("picture").classList.toggle("finished", step === lastStep);
  element("previous").disabled = step === 0;
  element("next").disabled = step === lastStep;
  element("choice").value = chosen ?? "";
  showReasons();
}

function move(by) {
  step = Math.max(0, Math.min(lastStep, step + by));
  show();
}

function choose(arc) {
  chosen = arc;
  show();
}

element("choice").add(new Option("", ""));
for (const arc of allArcs) {
  element("choice").add(new Option(nameOf(arc), arc));
  drawn[arc].addEventListener("click", () => choose(arc));
}
element("choice").addEventListener("change", ({ target }) => {
  choose(target.value === "" ? null : Number(target.value));
});
element("previous").addEventListener("click", () => move(-1));
element("next").addEventListener("click", () => move(1));
document.addEventListener("keydown", ({ key, target }) => {
  if (target.tagName !== "SELECT") move({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0);
});
show();
