// The list of a batch's sessions. Sorting and filtering work on plain data, and only one page of rows is drawn.

const PAGE_SIZE = 50;
const SEVERITIES = ["", "low", "medium", "high"];
const GRAVITY = { flagged: 5, incomplete: 4, error: 3, quick: 2, clean: 1, skipped: 0 };
const TEXT_COLUMNS = ["name", "group"];
const { rows } = data;
const collator = new Intl.Collator(undefined, { numeric: true });
const list = { matches: rows, page: 0 };
const controls = all("#filters [name]");
const groupings = all("#grouping option").map((option) => option.value);
const severalAgents = new Set(rows.map((row) => row.agent).filter(Boolean)).size > 1;
const dated = rows.some((row) => row.date);
const fieldNames = new Set(rows.flatMap((row) => Object.keys(row.labels)).map((name) => name.toLowerCase()));

for (const row of rows) {
  row.gravity = GRAVITY[row.tone] * 10 + row.severity * 2 + Math.min(row.review, 1);
  row.titles = [...row.kinds.map((kind) => data.kinds[kind]), ...row.leads.map((kind) => `${data.kinds[kind]}?`)];
  row.pairs = Object.entries(row.labels).map((pair) => pair.join("=").toLowerCase());
  const ids = row.items.map((item) => item.id);
  row.text = [row.name, row.path, row.agent, row.date, row.why, ...row.kinds, ...row.leads, ...row.titles, ...ids, ...row.pairs].join("\n").toLowerCase();
}

const labelOf = (row, field) => (Object.hasOwn(row.labels, field) ? row.labels[field] : data.missing);
const grouping = () => (groupings.includes(address().get("by")) ? address().get("by") : groupings[0]);

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function drawRow(row) {
  const link = element("a", "", element("bdi", "", row.name));
  link.href = addressWith({ session: row.key });
  const aside = [severalAgents && row.agent, row.path].filter(Boolean).join(" · ");
  const level = SEVERITIES[row.severity];
  const count = (value) => (value ? number(value) : "–");
  return element(
    "tr",
    "",
    Object.assign(element("th", "", link, element("span", "fine", element("bdi", "", aside))), { scope: "row" }),
    ...(dated ? [element("td", "roomy date", row.date)] : []),
    ...(groupings.length ? [element("td", "roomy", element("bdi", "", row.group))] : []),
    element("td", "", element("span", `status ${row.tone}`, data.words[row.tone])),
    element("td", "count", level && element("span", `tag ${level}`, data.words[level]), " ", count(row.findings)),
    element("td", "roomy", [...row.titles, row.why].filter(Boolean).join(", ")),
    element("td", "count roomy", count(row.review)),
    element("td", "count roomy", count(row.checked)),
    element("td", "count", row.items.length && !row.undecided ? say("done") : count(row.undecided)),
  );
}

function drawPage(page) {
  const total = list.matches.length;
  list.page = Math.max(0, Math.min(page, Math.ceil(total / PAGE_SIZE) - 1));
  const [start, end] = [list.page * PAGE_SIZE, Math.min((list.page + 1) * PAGE_SIZE, total)];
  byId("rows").replaceChildren(...list.matches.slice(start, end).map(drawRow));
  byId("shown").textContent = total ? say("range", { first: start + 1, last: end, total }) : say("noMatch");
  byId("previous-page").disabled = start === 0;
  byId("next-page").disabled = end === total;
}

// `field=value` wants that very value, which may be put in quotes. Any other word may be a part of one.
function searchFor(query) {
  const words = (query.toLowerCase().match(/(?:[^\s"]|"[^"]*"?)+/g) ?? []).map((word) => word.replaceAll('"', ""));
  const isPair = (word) => /=./.test(word) && fieldNames.has(word.split("=")[0]);
  const [pairs, parts] = [words.filter(isPair), words.filter((word) => !isPair(word))];
  return (row) => pairs.every((pair) => row.pairs.includes(pair)) && parts.every((part) => row.text.includes(part));
}

// A baseline has already set its findings aside. It holds no leads, so those are new only beside a decisions file.
function newness() {
  const hasFile = Boolean(data.file.digest) || [...changes.values()].some((change) => change.loaded);
  return (row) => row.items.some((item) => (hasFile || !item.lead) && !isFiled(item.id));
}

// For each name in the address, what its value asks of a row.
const FILTERS = {
  search: searchFor,
  status: (tone) => (row) => row.tone === tone,
  depth: (depth) => (row) => row.depth === depth,
  severity: (level) => (row) => row.severity >= SEVERITIES.indexOf(level),
  kind: (kind) => (row) => row.kinds.includes(kind),
  group: (label) => (row) => row.group === label,
  undecided: () => (row) => row.undecided,
  new: newness,
  loaded: () => (row) => row.items.some((item) => loadOf(item.id)),
};

// Numbers by value, then words.
function compareText(one, other) {
  const [first, second] = [one, other].map((text) => (text.trim() && isFinite(text) ? Number(text) : Infinity));
  return first === second ? collator.compare(one, other) : first - second;
}

function sorting() {
  const wanted = address().get("sort") ?? "";
  const column = wanted.replace(/^-/, "");
  const known = all("thead button").some((button) => button.value === column);
  return known ? { column, descending: wanted !== column } : { column: "gravity", descending: true };
}

function refreshList() {
  const [now, field, { column, descending }] = [address(), grouping(), sorting()];
  showControls(now, field);
  for (const row of rows) {
    row.undecided = row.items.filter((item) => !isDecided(item.id)).length;
    row.group = labelOf(row, field);
  }
  const tests = Object.keys(FILTERS).filter((name) => now.get(name)).map((name) => FILTERS[name](now.get(name)));
  list.matches = rows.filter((row) => tests.every((test) => test(row)));
  const compare = typeof rows[0]?.[column] === "string" ? compareText : (one, other) => one - other;
  list.matches.sort((one, other) => compare(one[column], other[column]) * (descending ? -1 : 1));
  for (const { value, parentElement } of all("thead button")) {
    parentElement.ariaSort = value === column ? (descending ? "descending" : "ascending") : null;
  }
  drawPage((parseInt(now.get("page")) || 1) - 1);
}

function showControls(now, field) {
  for (const control of controls) {
    const value = now.get(control.name) ?? "";
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.value !== value) control.value = value;
  }
  for (const button of all(".rates button")) button.ariaPressed = isChosen(button, now);
  byId("loaded-filter").hidden = !now.get("loaded") && !loads().length;
  byId("clear-filters").hidden = !Object.keys(FILTERS).some((name) => now.get(name));
  byId("group-filter").hidden = !now.get("group");
  byId("group-filter").textContent = `${field} = ${now.get("group")} ×`;
  if (!groupings.length) return;
  for (const choice of all("#grouping, .regroup")) choice.value = field;
  byId("group-column").textContent = field;
  for (const chart of all(".grouping")) chart.hidden = chart.dataset.field !== field;
}

// A bar is of one depth, so where there are two it lists only that one's sessions.
const depthOf = (button) => (byId("depth") ? button.closest("[data-depth]").dataset.depth : "");
const isChosen = (button, now) => now.get(button.name) === button.value && (now.get("depth") ?? "") === depthOf(button);
const narrow = (values) => goTo({ ...values, page: "" });

function filterByBar(button) {
  const release = isChosen(button, address());
  narrow({ [button.name]: release ? "" : button.value, depth: release ? "" : depthOf(button) });
  byId("filters").scrollIntoView({ block: "nearest" });
}

function sortBy({ value }) {
  const { column, descending } = sorting();
  narrow({ sort: (value === column ? !descending : !TEXT_COLUMNS.includes(value)) ? `-${value}` : value });
}

const showPage = (page) => goTo({ page: page ? page + 1 : "" });

function focusRow(position) {
  if (!list.matches[position]) return;
  if (Math.floor(position / PAGE_SIZE) !== list.page) showPage(Math.floor(position / PAGE_SIZE));
  all("#rows a")[position % PAGE_SIZE].focus();
}

function stepRow(step) {
  const onPage = all("#rows a").indexOf(document.activeElement);
  focusRow(list.page * PAGE_SIZE + (onPage < 0 ? 0 : onPage + step));
}

function turnPage(step) {
  showPage(list.page + step);
  byId("filters").scrollIntoView();
}

byId("filters").addEventListener("input", ({ target }) => {
  narrow({ [target.name]: target.type === "checkbox" && !target.checked ? "" : target.value });
});
byId("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  focusRow(0);
});
byId("group-filter").addEventListener("click", () => narrow({ group: "" }));
byId("clear-filters").addEventListener("click", () => narrow(Object.fromEntries(Object.keys(FILTERS).map((name) => [name, ""]))));
byId("previous-page").addEventListener("click", () => turnPage(-1));
byId("next-page").addEventListener("click", () => turnPage(1));
byId("rows").addEventListener("click", ({ target }) => {
  if (!target.closest("a") && getSelection().isCollapsed) target.closest("tr").querySelector("a").click();
});
byId("show-loaded").addEventListener("click", () => {
  if (byId("overview").hidden) return;
  narrow({ loaded: "on" });
  byId("filters").scrollIntoView();
});
for (const choice of all("#grouping, .regroup")) choice.addEventListener("change", () => narrow({ by: choice.value, group: "" }));
for (const button of all("thead button")) button.addEventListener("click", () => sortBy(button));
for (const button of all(".rates button")) button.addEventListener("click", () => filterByBar(button));
bindKeys(() => !byId("overview").hidden, { j: () => stepRow(1), k: () => stepRow(-1), "/": () => byId("search").focus() });
