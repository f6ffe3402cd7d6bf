// What every page does: forms that call the API, the language, printing.

export function post(url, body, signal) {
  return fetch(url, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal });
}

export async function refusalIn(response) {
  const problem = await response.json().catch(() => ({}));
  return problem.detail ?? document.body.dataset.unreachable;
}

// One element of another page of ours. Its HTML was escaped by the server.
export async function elementOf(url, id) {
  const response = await fetch(url, { signal: AbortSignal.timeout(15000) });
  if (response.redirected) location.reload(); // the session has ended
  const element = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(id);
  if (!element) throw new Error(response.statusText);
  return element;
}

function valuesOf(form) {
  const values = JSON.parse(form.dataset.with ?? "{}");
  for (const { name, value, type, dataset } of form.elements) {
    if (!name || value === "") continue;
    if ("lines" in dataset) values[name] = value.split("\n").filter((line) => line.trim());
    else values[name] = type === "number" ? Number(value) : value;
  }
  return values;
}

function say(form, text, kind) {
  const line = form.querySelector("output") ?? form.appendChild(document.createElement("output"));
  Object.assign(line, { textContent: text, className: kind });
}

function nextPage() {
  const wanted = new URL(new URLSearchParams(location.search).get("next") ?? "/", location.origin);
  return wanted.origin === location.origin ? wanted.href : "/";
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  const { api, then, done, confirm: question } = form.dataset;
  if (!api) return;
  event.preventDefault();
  if (question && !confirm(question)) return;
  const button = form.querySelector("button");
  button.disabled = true;
  try {
    const response = await post(api, valuesOf(form));
    if (!response.ok) say(form, await refusalIn(response), "failed");
    else if (done) say(form, done, "");
    else if (then === "next") location.assign(nextPage());
    else location.assign(then.includes("{id}") ? then.replace("{id}", (await response.json()).id) : then);
  } catch {
    say(form, document.body.dataset.unreachable, "failed");
  }
  button.disabled = false;
});

document.addEventListener("click", (event) => {
  const { language, print } = event.target.dataset;
  if (language) {
    document.cookie = `language=${language}; path=/; max-age=31536000; samesite=lax`;
    location.reload();
  } else if (print !== undefined) {
    event.preventDefault();
    window.print();
  }
});

document.querySelector("[data-cited]")?.scrollIntoView();
