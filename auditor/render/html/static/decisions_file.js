// Saving the decisions, loading a file into them, and taking a load back.

// Decisions on other sessions are saved too, so that one file can serve a whole project.
function saveDecisions() {
  const entries = [...new Set([...handed.keys(), ...changes.keys()])].sort().map(entryAt).filter(Boolean);
  const decisions = entries.filter((entry) => entry.decision);
  const text = JSON.stringify({ format: data.file.format, version: data.file.version, decisions }, null, 2) + "\n";
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = "audit-decisions.json";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  for (const [id, change] of changes) if (change.unsaved) keep(id, { ...change, unsaved: false });
  announceDecisions();
  const drafts = entries.length - decisions.length;
  const saved = say("saved", { file: link.download, total: decisions.length });
  notify(drafts ? `${saved} ${say("draftsLeft", { total: drafts })}` : saved, { lasting: drafts > 0 });
}

function parseDecisions(text, file) {
  let content;
  try {
    content = JSON.parse(text);
  } catch {
    throw new Error(say("notJson", { file }));
  }
  if (content?.format !== data.file.format) throw new Error(say("notDecisions", { file }));
  if (content.version > data.file.version) throw new Error(say("newer", { file, version: content.version }));
  const field = faultIn(content, data.file.schema);
  if (field) throw new Error(say("malformed", { file, field }));
  return new Map(content.decisions.map((entry) => [entry.id, entry])); // the later stands
}

// The file's verdict is taken. A note is joined to it only if it was written for the same verdict.
function merged(mine, theirs) {
  const [own, other] = [mine?.decision === theirs.decision ? (mine.note ?? "") : "", theirs.note ?? ""];
  return { ...mine, ...theirs, note: own.includes(other) ? own : other.includes(own) ? other : `${own}\n${other}` };
}

async function loadDecisions(file) {
  let entries;
  try {
    entries = parseDecisions(await file.text(), file.name);
  } catch (error) {
    return notify(error.message, { lasting: true });
  }
  const at = Date.now();
  for (const [id, theirs] of entries) {
    const [mine, before] = [entryOf(id), changes.get(id)];
    const entry = merged(mine, theirs);
    if (agree(mine, entry)) {
      if (before) keep(id, { ...before, loaded: true });
    } else {
      const unsaved = Boolean(mine || data.file.digest); // no one file holds the outcome
      keep(id, { entry, unsaved, loaded: true, load: { file: file.name, at, mine, before } });
    }
  }
  announceDecisions();
  if (!loads().some(([, load]) => load.at === at)) notify(say("nothingNew", { file: file.name }));
}

const loadOf = (id) => namesOf(id).map((name) => changes.get(name)?.load).find(Boolean);
const loads = () => [...changes].filter(([, change]) => change.load).map(([id, change]) => [id, change.load]);

// What the latest file changed, and the reviewer has not changed since.
function latestLoad() {
  const found = loads();
  const latest = found.reduce((at, [, load]) => Math.max(at, load.at), 0);
  return found.filter(([, load]) => load.at === latest);
}

function showLoad() {
  const loaded = latestLoad();
  byId("loaded").hidden = !loaded.length;
  if (!loaded.length) return;
  const here = new Set([...items.keys()].flatMap(namesOf));
  const elsewhere = loaded.filter(([id]) => !here.has(id));
  const changed = loaded.filter(([, load]) => load.mine).length;
  const names = new Set(data.rows?.map((row) => row.name) ?? [data.session]);
  const remarks = [say("loaded", { file: loaded[0][1].file, added: loaded.length - changed, changed })];
  if (elsewhere.length) remarks.push(say("elsewhere", { total: elsewhere.length }));
  if (elsewhere.some(([id]) => names.has(entryAt(id).session))) remarks.push(say("unplaced"));
  byId("loaded-text").textContent = remarks.join(" ");
  byId("show-loaded").hidden = elsewhere.length === loaded.length;
}

function undoLoad() {
  for (const [id, { before }] of latestLoad()) keep(id, before);
  announceDecisions();
  notify(say("loadUndone"));
}

function acceptLoads() {
  for (const [id] of loads()) keep(id, { ...changes.get(id), load: undefined });
  announceDecisions();
}

byId("save").addEventListener("click", saveDecisions);
byId("load").addEventListener("click", () => byId("decisions-file").click());
byId("undo-load").addEventListener("click", undoLoad);
byId("accept-load").addEventListener("click", acceptLoads);
byId("decisions-file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await loadDecisions(target.files[0]);
  target.value = "";
});
document.addEventListener("decisions", showLoad);
bindKeys(() => true, { s: saveDecisions, o: () => byId("load").click() });
