// Keeps the floor current, and says so when it cannot: an old 정상 must not pass for a new one.

import { elementOf } from "./pages.js";

const EVERY_MS = 5000;
const floor = document.getElementById("floor");
let isReading = false;

function setStale(isStale) {
  document.getElementById("stale").hidden = !isStale;
  floor.classList.toggle("stale", isStale);
}

async function refresh() {
  if (isReading || document.hidden) return;
  isReading = true;
  try {
    const now = await elementOf("/", "floor");
    if (now.innerHTML !== floor.innerHTML) floor.replaceChildren(...now.childNodes);
    setStale(false);
  } catch {
    setStale(true);
  }
  isReading = false;
}

setInterval(refresh, EVERY_MS);
document.addEventListener("visibilitychange", () => {
  floor.classList.add("stale"); // until the next read, as when a phone wakes
  refresh();
});
