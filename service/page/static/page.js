// Every screen works without this script. It follows jobs, sends some forms in place, and adds shortcuts.

const POLL_MILLISECONDS = 700;
const SIGNED_OUT = "You are signed out, so nothing was saved. Sign in from another tab, and try again here.";
const NO_ANSWER =
  "No answer came. See that the service is running. If you have changed a file since you chose it, choose it again.";

async function follow(progress) {
  let shown = "";
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    const reply = await fetch(progress.dataset.follow).catch(() => null);
    // The job has ended, the user is signed out, or the job is gone. Anything else may pass.
    if (reply && [204, 401, 404].includes(reply.status)) return location.reload();
    progress.nextElementSibling.hidden = Boolean(reply?.ok);
    const html = reply?.ok ? await reply.text() : shown;
    // Screen readers announce every replacement, even by the same words.
    if (html !== shown) progress.innerHTML = shown = html;
  }
}

document.querySelectorAll("[data-follow]").forEach(follow);

// Sends a form without leaving the screen, and renews the part that `data-outcome` names.
// So chosen files outlast a preview, and a list under review never moves.
async function send(form, button) {
  const outcome = document.getElementById(form.dataset.outcome);
  const focused = outcome.contains(document.activeElement) && document.activeElement;
  outcome.querySelector(".unanswered")?.remove();
  try {
    const options = { method: "POST", body: new FormData(form, button), headers: { Accept: "text/html" } };
    const reply = await fetch(form.action, options);
    const screen = new DOMParser().parseFromString(await reply.text(), "text/html");
    const part = screen.getElementById(outcome.id);
    if (part) outcome.replaceChildren(...part.children);
    else complain(outcome, reply.status === 401 ? SIGNED_OUT : screen.querySelector("main .lines").textContent);
  } catch {
    complain(outcome, NO_ANSWER);
  }
  form.ariaBusy = null;
  if (changedMeanwhile.delete(form) && outcome.querySelector("#import")) return preview(form);
  const item = outcome.closest(".review");
  if (!item) return (document.getElementById(focused?.id) ?? outcome).focus();
  // A key moves on at once, so come back only if the label was not saved.
  if (outcome.querySelector("[role=alert]") || focused) item.focus();
}

function complain(outcome, textContent) {
  const properties = { className: "notice failed lines unanswered", role: "alert", textContent };
  const notice = Object.assign(document.createElement("p"), properties);
  outcome.append(notice);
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

// The second half of a double click could land on a button that has only just come under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form[method=post] button")) event.preventDefault();
});

// What is imported is what was previewed: new files end a preview, and any other change renews it.
const changedMeanwhile = new Set();

function preview(form) {
  form.querySelector("#import")?.remove();
  form.requestSubmit(form.querySelector("button"));
}

document.addEventListener("change", ({ target }) => {
  const shown = target.form?.querySelector("#preview");
  if (!shown) return;
  if (target.form.ariaBusy) changedMeanwhile.add(target.form);
  else if (target.type === "file") shown.replaceChildren();
  else if (shown.childElementCount) preview(target.form);
});

addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

function review(event) {
  const items = [...document.querySelectorAll(".review")];
  const at = items.indexOf(event.target.closest(".review"));
  const key = event.key.toUpperCase();
  const button = [...(items[at]?.querySelectorAll("button") ?? [])].find((one) => one.ariaKeyShortcuts === key);
  if (button && event.repeat) return;
  if (button || key === "J") items[at + 1]?.focus();
  if (key === "K") items[at - 1]?.focus();
  button?.click();
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea, select");
  if (event.ctrlKey || event.metaKey || event.altKey) {
    // With no button named, a form whose buttons carry its value would be sent empty.
    const button = typing && event.key === "Enter" && !event.altKey && event.target.form?.querySelector("button");
    if (button) event.target.form.requestSubmit(button);
  } else if (!typing) {
    const search = document.querySelector("[type=search]");
    if (event.key === "/" && search) {
      event.preventDefault();
      search.focus();
    }
    review(event);
  }
});
