// Every screen works without this script. It follows a job without reloading, and adds a few shortcuts.

const POLL_MILLISECONDS = 700;

async function follow(progress) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    const reply = await fetch(progress.dataset.follow).catch(() => null);
    // 204 says that the job has ended, and 404 that it is gone. Anything else may pass.
    if (reply && [204, 404].includes(reply.status)) return location.reload();
    progress.nextElementSibling.hidden = Boolean(reply?.ok);
    if (reply?.ok) show(progress, await reply.text());
  }
}

let shown = "";
function show(progress, html) {
  // Screen readers announce every replacement, even by the same words.
  if (html !== shown) progress.innerHTML = shown = html;
}

document.querySelectorAll("[data-follow]").forEach(follow);

// Sends a form without leaving it, so that the chosen files outlast a dry run or a refusal.
async function send(form, button) {
  const outcome = document.getElementById(form.dataset.outcome);
  try {
    const body = new FormData(form, button);
    const reply = await fetch(form.action, { method: "POST", body });
    const screen = new DOMParser().parseFromString(await reply.text(), "text/html");
    const part = screen.getElementById(outcome.id) ?? screen.querySelector("main");
    outcome.replaceChildren(...part.children);
  } catch {
    outcome.replaceChildren(document.getElementById("not-sent").content.cloneNode(true));
  }
  form.ariaBusy = null;
  outcome.focus();
  scrollTo(0, 0);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  // A second click would queue a second job.
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  if (form.dataset.outcome) {
    event.preventDefault();
    send(form, event.submitter);
  }
});

addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
  const search = document.querySelector("[type=search]");
  if (event.key === "/" && search && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.focus();
  }
});
