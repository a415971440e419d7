// Keeps the page up to date. A page that asks for a decision is never replaced
// under its reader; it only says that it is stale.

/** @param {HTMLElement} shown */
async function refresh(shown) {
  const response = await fetch(`${location.pathname}?since=${shown.dataset.version}`);
  if (response.status !== 200) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.querySelector("main");
  if (!fresh) return;
  if (shown.dataset.pinned) {
    notify("This run has moved on. Reload the page before you decide.");
    for (const button of shown.querySelectorAll("button")) button.disabled = true;
    delete shown.dataset.version;
    return;
  }
  // At a new stop the server knows best what should be open.
  for (const details of fresh.dataset.pinned ? [] : shown.querySelectorAll("details[id]")) {
    page.getElementById(details.id)?.toggleAttribute("open", details.hasAttribute("open"));
  }
  const focused = document.activeElement?.id;
  shown.replaceWith(fresh);
  document.title = page.title;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @param {string} text */
function notify(text) {
  const notice = document.getElementById("notice");
  if (notice) notice.textContent = text;
}

async function follow() {
  for (let shown; (shown = document.querySelector("main"))?.dataset.version; ) {
    await new Promise((resolve) => setTimeout(resolve, 700));
    if (document.hidden || !shown) continue;
    try {
      notify("");
      await refresh(shown);
    } catch {
      notify("lingflow serve has stopped, so this page is no longer live.");
    }
  }
}

follow();
