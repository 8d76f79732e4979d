// The reviewer's decisions: kept in the browser as they are made, and saved to or loaded from a file.

const FORMAT = "audit-decisions";
const VERSION = 1;
const DECISIONS = ["confirmed", "dismissed"];
// One key a decision, so that two tabs of a page do not overwrite each other's work.
const PREFIX = `${FORMAT}:${VERSION}:${document.body.dataset.scope}:`;
const UNSAVED = `${FORMAT}:unsaved:${document.body.dataset.scope}`;

const decisions = new Map(); // by id; a note that has no decision yet is kept here too
const pageIds = []; // of everything that can be decided on this page
let unsaved = false;
let storageFailed = false;

const isDecided = (id) => DECISIONS.includes(decisions.get(id)?.decision);

function store(key, value) {
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    else localStorage.removeItem(key);
  } catch {
    storageFailed = true;
  }
}

function restoreDecisions() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    for (const key of keys) decisions.set(key.slice(PREFIX.length), JSON.parse(localStorage.getItem(key)));
    unsaved = localStorage.getItem(UNSAVED) !== null;
  } catch {
    storageFailed = true;
  }
}

function keep(entry) {
  const kept = entry.decision || entry.note ? entry : null;
  if (kept) decisions.set(entry.id, kept);
  else decisions.delete(entry.id);
  store(PREFIX + entry.id, kept);
}

function setUnsaved(value) {
  unsaved = value;
  store(UNSAVED, value);
  showProgress();
}

function decide(record, change) {
  keep({ decision: null, note: "", ...decisions.get(record.id), ...record, ...change });
  setUnsaved(true);
}

function showProgress() {
  const decided = `${number(pageIds.filter(isDecided).length)} of ${number(pageIds.length)} decided`;
  const risk = unsaved && storageFailed ? ". This browser cannot keep them: save before you leave" : "";
  byId("progress").textContent = pageIds.length ? decided + risk : "";
  byId("save").classList.toggle("unsaved", unsaved);
}

function saveDecisions() {
  const entries = [...decisions.keys()].filter(isDecided).sort().map((id) => decisions.get(id));
  if (!entries.length) return notify("Nothing to save: confirm or dismiss something first.");
  const text = JSON.stringify({ format: FORMAT, version: VERSION, decisions: entries }, null, 2) + "\n";
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = "audit-decisions.json";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  setUnsaved(false);
  const drafts = decisions.size - entries.length;
  const left = drafts ? ` Notes without a decision are not in it: ${number(drafts)}.` : "";
  notify(`Decisions saved to ${link.download}: ${number(entries.length)}.${left}`, { lasting: drafts > 0 });
}

function parseDecisions(text) {
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    throw new Error("it is not JSON");
  }
  if (file?.format !== FORMAT || !Array.isArray(file.decisions)) throw new Error("it is not a decisions file");
  if (file.version !== VERSION) throw new Error(`it has version ${file.version}, and this page reads version ${VERSION}`);
  const valid = (entry) => typeof entry?.id === "string" && DECISIONS.includes(entry.decision);
  const faulty = file.decisions.findIndex((entry) => !valid(entry) || typeof (entry.note ?? "") !== "string");
  if (faulty >= 0) throw new Error(`decision ${faulty + 1} needs an id, "confirmed" or "dismissed", and text as its note`);
  return file.decisions;
}

// Decisions on other sessions are kept and saved again, so that one file can serve a whole project.
async function loadDecisions(file) {
  let entries;
  try {
    entries = parseDecisions(await file.text());
  } catch (error) {
    return notify(`${file.name} was not loaded: ${error.message}.`, { lasting: true });
  }
  const here = new Set(pageIds);
  const elsewhere = entries.filter((entry) => !here.has(entry.id)).length;
  const reversed = entries.filter(({ id, decision }) => isDecided(id) && decisions.get(id).decision !== decision).length;
  for (const entry of entries) keep({ ...entry, note: entry.note || decisions.get(entry.id)?.note || "" });
  announceDecisions();
  const remarks = [`Decisions loaded: ${number(entries.length)}.`];
  if (reversed) remarks.push(`Changed from what you had here: ${number(reversed)}.`);
  if (elsewhere) remarks.push(`Not on this page, and kept for the next save: ${number(elsewhere)}.`);
  notify(remarks.join(" "), { lasting: remarks.length > 1 });
}

function announceDecisions() {
  showProgress();
  document.dispatchEvent(new Event("decisions"));
}

function startDecisions(ids) {
  for (const id of new Set(ids)) pageIds.push(id);
  restoreDecisions();
  announceDecisions();
}

byId("save").addEventListener("click", saveDecisions);
byId("load").addEventListener("click", () => byId("decisions-file").click());
byId("decisions-file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await loadDecisions(target.files[0]);
  target.value = "";
});
addEventListener("storage", ({ key, newValue }) => {
  if (key === UNSAVED) unsaved = newValue !== null;
  else if (!key?.startsWith(PREFIX)) return;
  else if (newValue) decisions.set(key.slice(PREFIX.length), JSON.parse(newValue));
  else decisions.delete(key.slice(PREFIX.length));
  announceDecisions();
});
addEventListener("beforeunload", (event) => {
  if (unsaved && storageFailed) event.preventDefault();
});
bindKeys(() => true, { s: saveDecisions, o: () => byId("load").click() });
