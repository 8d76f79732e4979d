// The reviewer's decisions: those of the file that the page was made with, and over them the changes made here.

const KEY = `${data.file.format}:2:`; // then an item's id: one key each, so that two tabs do not overwrite each other
const handed = new Map(data.file.entries.map((entry) => [entry.id, entry]));
const items = new Map((data.items ?? data.rows.flatMap((row) => row.items)).map((item) => [item.id, item]));
// By id. `entry` is null where a decision was taken back, and has no `decision` where it is only a note so far.
const changes = new Map();
let storageFailed = false;

const namesOf = (id) => [id, ...(items.get(id)?.earlier ?? [])];
const entryAt = (id) => (changes.has(id) ? changes.get(id).entry : handed.get(id));
const entryOf = (id) => namesOf(id).map(entryAt).find(Boolean);
const handedFor = (id) => namesOf(id).map((name) => handed.get(name)).find(Boolean);
const isDecided = (id) => Boolean(entryOf(id)?.decision);
const isFiled = (id) => namesOf(id).some((name) => handed.has(name) || changes.get(name)?.loaded);
const hasUnsaved = () => [...changes.values()].some((change) => change.unsaved);
const agree = (one, other) => one?.decision === other?.decision && (one?.note ?? "") === (other?.note ?? "");
const inWords = (entry) => `${say(entry?.decision ?? "undecided")} ${entry?.note ?? ""}`.trim();

// Storage may be shared by all local files. Once a change is saved, a page made with another file knows better.
function belongsHere(id, change) {
  const concerned = items.has(id) || handed.has(id) || change.pages.includes(location.pathname);
  const isDraft = change.entry && !change.entry.decision && !handed.has(id); // no file holds a note alone
  return concerned && (change.unsaved || isDraft || !data.file.digest || change.over === data.file.digest);
}

function recall(key, text) {
  const [id, change] = [key.slice(KEY.length), JSON.parse(text)];
  if (change && belongsHere(id, change)) changes.set(id, change);
  else changes.delete(id);
}

function recallAll() {
  try {
    const keys = Object.keys(localStorage);
    for (const key of keys) if (key.startsWith(KEY)) recall(key, localStorage.getItem(key));
    for (const key of keys) if (key.startsWith(`${data.file.format}:1:`)) adoptVersion1(key);
  } catch {
    storageFailed = true;
  }
}

// It kept the bare entry, and did not know which were saved.
function adoptVersion1(key) {
  const entry = JSON.parse(localStorage.getItem(key));
  if (!items.has(entry.id) || handedFor(entry.id) || localStorage.getItem(KEY + entry.id)) return;
  if (!entry.decision || !faultIn(entry, data.file.schema.$defs.Decision)) keep(entry.id, { entry, unsaved: true });
}

// With no change, the item is again as the page was made.
function keep(id, change) {
  const pages = [...new Set([...(changes.get(id)?.pages ?? []), location.pathname])];
  if (change) changes.set(id, { ...change, pages, over: data.file.digest });
  else changes.delete(id);
  try {
    if (change) localStorage.setItem(KEY + id, JSON.stringify(changes.get(id)));
    else localStorage.removeItem(KEY + id);
  } catch {
    storageFailed = true;
  }
}

function decide(record, { decision, note }) {
  const entry = decision || note ? { ...record, decision, note } : null;
  // The new entry replaces those that the item had under other ids. One of version 1 may be another session's, and
  // is outranked anyway, so it goes only when the decision is taken back.
  for (const id of namesOf(record.id).slice(1)) {
    if (!decision || entryAt(id)?.opening) keep(id, { entry: null, unsaved: true });
  }
  keep(record.id, { entry, unsaved: true, loaded: changes.get(record.id)?.loaded });
  announceDecisions();
}

function announceDecisions() {
  const progress = say("progress", { done: [...items.keys()].filter(isDecided).length, total: items.size });
  const risk = storageFailed && hasUnsaved() ? ` · ${say("cannotKeep")}` : "";
  byId("progress").textContent = items.size ? progress + risk : "";
  byId("save").classList.toggle("unsaved", hasUnsaved());
  document.dispatchEvent(new Event("decisions"));
}

addEventListener("storage", ({ key, newValue }) => {
  if (!key?.startsWith(KEY)) return;
  recall(key, newValue);
  announceDecisions();
});
addEventListener("beforeunload", (event) => {
  if (storageFailed && hasUnsaved()) event.preventDefault();
});
recallAll();
