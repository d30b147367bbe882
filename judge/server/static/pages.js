// What a contest's pages do by themselves: count down, stay up to date, and copy samples.
// Every form and link also works without this script.

const RECONNECT_MS = 3000;
const OFFLINE_AFTER_MS = 6000;

let stamp = document.body.dataset.stamp;
let events = null;
let offlineTimer = null;
let isRefreshing = false;

// For each part with `data-live`, its HTML as the server last sent it.
const servedHtml = new Map();

// Countdowns. The server gives the seconds that are left, so a wrong clock here does no harm.

function formatDuration(seconds) {
  const twoDigits = (number) => String(Math.floor(number)).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${twoDigits((seconds / 60) % 60)}:${twoDigits(seconds % 60)}`;
}

function tick() {
  for (const timer of document.querySelectorAll("[data-seconds]")) {
    timer.deadline ??= Date.now() + 1000 * Number(timer.dataset.seconds);
    timer.textContent = formatDuration(Math.max(0, Math.ceil((timer.deadline - Date.now()) / 1000)));
  }
}

// Copying. The newer clipboard API works only over HTTPS, which a classroom's server seldom has.

function copy(block, button) {
  const field = document.createElement("textarea");
  field.value = block.textContent;
  button.after(field);
  field.select();
  button.textContent = document.execCommand("copy") ? "Copied" : "Select it to copy";
  field.remove();
  button.focus();
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

function addCopyButtons(part) {
  for (const block of part.querySelectorAll(".sample.plain pre, pre.copyable")) {
    const button = Object.assign(document.createElement("button"), { className: "copy", textContent: "Copy" });
    button.addEventListener("click", () => copy(block, button));
    block.before(button);
  }
}

// Keeping the page up to date.

const FOCUSABLE = "a, button, input, select, textarea, summary, [tabindex]";
const describe = (element) => `${element.tagName} ${element.getAttribute("href") ?? element.textContent}`;
const fieldKey = (field) => `${field.form.action} ${field.name}`;

// Replaces a part's content, and carries over what was typed into it and what had the focus.
function replaceContent(part, html) {
  const fields = () => [...part.querySelectorAll("textarea, input[type=number]")];
  const typed = new Map(fields().map((field) => [fieldKey(field), field.value]));
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  const focusedKey = fields().includes(focused) ? fieldKey(focused) : null;
  const focusedDescription = focused && describe(focused);

  part.innerHTML = html;
  addCopyButtons(part);
  for (const field of fields()) field.value = typed.get(fieldKey(field)) ?? field.value;
  const successor = focusedKey
    ? fields().find((field) => fieldKey(field) === focusedKey)
    : [...part.querySelectorAll(FOCUSABLE)].find((each) => describe(each) === focusedDescription);
  successor?.focus({ preventScroll: true });
}

async function refresh() {
  const response = await fetch(location.href);
  if (response.status >= 500) throw new Error(response.statusText); // so that it is tried again
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok || response.redirected) return;
  if (fresh.body.dataset.seesProblems !== document.body.dataset.seesProblems) location.reload();
  for (const part of document.querySelectorAll("[data-live]")) {
    const html = fresh.getElementById(part.id)?.innerHTML;
    if (html !== undefined && html !== servedHtml.get(part)) {
      servedHtml.set(part, html);
      replaceContent(part, html);
    }
  }
  tick();
}

// Refreshes until the page is as new as the latest stamp, with one request at a time.
async function catchUp({ data }) {
  stamp = data;
  if (isRefreshing) return;
  isRefreshing = true;
  try {
    let shown;
    while (shown !== stamp) {
      shown = stamp;
      await refresh();
    }
  } catch {
    stamp = "unknown"; // so the next connection starts with a change
    reconnectSoon();
  }
  isRefreshing = false;
}

function updateScoreboard({ data }) {
  const update = JSON.parse(data);
  const table = document.getElementById("scoreboard");
  const rows = new Map([...table.tBodies[0].rows].map((row) => [row.dataset.team, row]));
  const ordered = update.order.map(([team, rank]) => {
    const row = rows.get(team) ?? document.createElement("tr");
    row.dataset.team = team;
    if (Object.hasOwn(update.cells, team)) row.innerHTML = `<td></td>${update.cells[team]}`;
    row.cells[0].textContent = rank;
    return row;
  });
  table.tBodies[0].replaceChildren(...ordered);
  table.dataset.stamp = update.stamp;
}

// A browser opens only six connections to a server, so a hidden tab gives its own up.
function connect() {
  events?.close();
  if (document.hidden) return showOnline();
  const query = new URLSearchParams({ stamp });
  const table = document.getElementById("scoreboard");
  if (table) {
    query.set("board", table.dataset.stamp);
    query.set("audience", table.dataset.audience);
  }
  events = new EventSource(`/events?${query}`);
  events.addEventListener("open", showOnline);
  events.addEventListener("error", reconnectSoon);
  events.addEventListener("changed", catchUp);
  events.addEventListener("board", updateScoreboard);
}

function reconnectSoon() {
  events.close();
  setTimeout(connect, RECONNECT_MS);
  offlineTimer ??= setTimeout(() => (document.getElementById("offline").hidden = false), OFFLINE_AFTER_MS);
}

function showOnline() {
  clearTimeout(offlineTimer);
  offlineTimer = null;
  document.getElementById("offline").hidden = true;
}

// Forms.

function askFirst(event) {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
}

// Keeps the last submission's language from being applied to a file in another.
function chooseLanguageOfFile({ target }) {
  if (target.type !== "file" || target.files.length === 0) return;
  const select = target.form.elements.language;
  const extension = target.files[0].name.replace(/^.*(?=\.)/, "");
  const fits = (option) => option.dataset.extensions?.split(" ").includes(extension);
  const claimsNone = select.selectedOptions[0].dataset.extensions === ""; // as PyPy does
  if (claimsNone && extension === ".py") return;
  select.value = [...select.options].find(fits)?.value ?? "";
}

for (const part of document.querySelectorAll("[data-live]")) servedHtml.set(part, part.innerHTML);
addCopyButtons(document);
tick();
setInterval(tick, 250);
document.addEventListener("submit", askFirst);
document.addEventListener("change", chooseLanguageOfFile);
if (stamp) {
  // A page that answers a form has no stamp, since it cannot be asked for again.
  document.addEventListener("visibilitychange", connect);
  connect();
}
