// Keeps urgencies current, and says so when it cannot: an old 정상 must not pass for a new one.

import { elementOf } from "./pages.js";

const current = document.getElementById("current");
let isReading = false;

function setStale(isStale) {
  document.getElementById("stale").hidden = !isStale;
  current.classList.toggle("stale", isStale);
}

async function refresh() {
  if (isReading || document.hidden) return;
  isReading = true;
  try {
    const now = await elementOf(location.href, "current");
    if (now.innerHTML !== current.innerHTML) current.replaceChildren(...now.childNodes);
    setStale(false);
  } catch {
    setStale(true);
  }
  isReading = false;
}

setInterval(refresh, current.dataset.seconds * 1000);
document.addEventListener("visibilitychange", () => {
  current.classList.add("stale"); // until the next read, as when a phone wakes
  refresh();
});
