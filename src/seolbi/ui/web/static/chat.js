// Sends a question, shows each step as it is streamed, and then the report.

import { elementOf, post, refusalIn } from "./pages.js";

const [composer, turns, template, send, stop] = ["composer", "turns", "turn", "send", "stop"].map((id) => document.getElementById(id));
const address = new URLSearchParams(location.search);
// Named here, so that a reload during the first answer finds the conversation again.
const conversation = address.get("c") ?? crypto.getRandomValues(new Uint32Array(3)).join("-");
let running = null;

async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const frames = (rest + chunk.value).split("\n\n");
    rest = frames.pop();
    for (const frame of frames) {
      const found = frame.match(/^event: (\w+)\ndata: ([^\n]*)/);
      if (found) yield [found[1], JSON.parse(found[2])];
    }
  }
}

function showStep(steps, name, data) {
  if (name === "observation") {
    steps.querySelector(`[data-id="${CSS.escape(data.id)}"]`).className = data.status;
    return;
  }
  const step = steps.appendChild(document.createElement("li"));
  if (name === "call") {
    Object.assign(step, { textContent: `${data.tool} ${Object.values(data.args).join(", ")}`, className: "pending" });
    step.dataset.id = data.id;
  } else {
    step.textContent = name === "queued" ? `${template.dataset.queued} ${data.ahead}` : data.text;
  }
}

async function reportOf(answer) {
  const asText = () => Object.assign(document.createElement("pre"), { textContent: answer.text });
  if (!answer.run_id) return [asText()]; // it could not be logged
  return elementOf(`/runs/${answer.run_id}`, "report").then((report) => report.childNodes, () => [asText()]);
}

// Returns why there is no report, if there is none.
async function answer(question, turn, signal) {
  const response = await post("/api/ask/stream", { question, conversation }, signal);
  if (!response.ok) return refusalIn(response);
  for await (const [name, data] of eventsOf(response)) {
    if (name === "error") return data.detail;
    if (name === "answer") {
      turn.querySelector(".card").replaceChildren(...(await reportOf(data)));
      return null;
    }
    showStep(turn.querySelector("ol"), name, data);
  }
  return document.body.dataset.unreachable;
}

async function ask(question) {
  if (running || !question.trim()) return;
  running = new AbortController();
  [send.hidden, stop.hidden, composer.question.value] = [true, false, ""];
  document.getElementById("starters")?.remove();
  history.replaceState(null, "", `?c=${encodeURIComponent(conversation)}`);
  const turn = turns.appendChild(template.content.firstElementChild.cloneNode(true));
  const card = turn.querySelector(".card");
  turn.querySelector(".question").textContent = question;
  turn.scrollIntoView();
  const failure = await answer(question, turn, running.signal).catch(() =>
    running.signal.aborted ? template.dataset.stopped : document.body.dataset.unreachable,
  );
  card.classList.remove("working");
  if (failure) {
    Object.assign(card, { textContent: failure, className: "notice", role: "alert" });
    composer.question.value ||= question;
  }
  Object.assign(turn.querySelector(".steps"), { open: false, hidden: !turn.querySelector(".steps li") });
  turn.scrollIntoView();
  [running, send.hidden, stop.hidden] = [null, false, true];
}

composer.addEventListener("submit", (event) => {
  event.preventDefault();
  ask(composer.question.value);
});
stop.addEventListener("click", () => running?.abort());
document.addEventListener("click", (event) => {
  if (!event.target.dataset.ask) return;
  event.preventDefault();
  ask(event.target.dataset.ask);
});

// A link from another site only fills the question in.
composer.question.value = address.get("q") ?? "";
if (document.referrer.startsWith(`${location.origin}/`)) ask(composer.question.value);
turns.lastElementChild?.scrollIntoView();
