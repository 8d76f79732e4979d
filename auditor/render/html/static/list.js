// The list of a batch's sessions. Sorting and filtering work on plain data, and only one page of rows is drawn.

const PAGE_SIZE = 50;
const SEVERITIES = ["", "low", "medium", "high"];
const GRAVITY = { flagged: 4, incomplete: 3, error: 2, clean: 1, skipped: 0 };
const { rows, kinds: kindTitles } = JSON.parse(byId("listing").textContent);
const collator = new Intl.Collator(undefined, { numeric: true });
const list = { matches: rows, page: 0, sort: "gravity", descending: true, label: null };
const severalAgents = new Set(rows.map((row) => row.agent).filter(Boolean)).size > 1;

rows.forEach((row, index) => {
  row.index = index;
  row.gravity = GRAVITY[row.status] * 10 + row.severity * 2 + Math.min(row.review, 1);
  row.titles = row.kinds.map((kind) => kindTitles[kind]);
  const labels = Object.entries(row.labels).map((pair) => pair.join("="));
  row.text = [row.name, row.path, row.agent, row.error, ...row.kinds, ...row.titles, ...row.ids, ...labels].join("\n").toLowerCase();
});

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function drawRow(row) {
  const link = element("a", "", element("bdi", "", row.name));
  link.href = `#session-${row.index + 1}`;
  const aside = [severalAgents && row.agent, row.path].filter(Boolean).join(" · ");
  const severity = row.severity ? element("span", `tag ${SEVERITIES[row.severity]}`, SEVERITIES[row.severity]) : "";
  const count = (value) => (value ? number(value) : "–");
  return element(
    "tr",
    "",
    Object.assign(element("th", "", link, element("span", "fine roomy", aside)), { scope: "row" }),
    element("td", "", element("span", `status ${row.status}`, row.status)),
    element("td", "count", severity, " ", count(row.findings)),
    element("td", "roomy", [...row.titles, row.error].filter(Boolean).join(", ")),
    element("td", "count roomy", count(row.review)),
    element("td", "count roomy", count(row.checked)),
    element("td", "count", row.ids.length && !row.undecided ? "✓ done" : count(row.undecided)),
  );
}

function drawPage(page) {
  const total = list.matches.length;
  list.page = Math.max(0, Math.min(page, Math.ceil(total / PAGE_SIZE) - 1));
  const [start, end] = [list.page * PAGE_SIZE, Math.min((list.page + 1) * PAGE_SIZE, total)];
  byId("rows").replaceChildren(...list.matches.slice(start, end).map(drawRow));
  byId("shown").textContent = total ? `${number(start + 1)} to ${number(end)} of ${number(total)}` : "No session matches.";
  byId("previous-page").disabled = start === 0;
  byId("next-page").disabled = end === total;
}

function refreshList(page = 0) {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const [status, kind, undecided, label] = [byId("status").value, byId("kind").value, byId("undecided").checked, list.label];
  for (const row of rows) row.undecided = row.ids.filter((id) => !isDecided(id)).length;
  list.matches = rows.filter(
    (row) =>
      (!status || row.status === status) &&
      (!kind || row.kinds.includes(kind)) &&
      (!undecided || row.undecided) &&
      (!label || row.labels[label.key] === label.value) &&
      words.every((word) => row.text.includes(word)),
  );
  const compare = list.sort === "name" ? collator.compare : (a, b) => a - b;
  list.matches.sort((a, b) => compare(a[list.sort], b[list.sort]) * (list.descending ? -1 : 1));
  showFilters(kind, label);
  drawPage(page);
}

function showFilters(kind, label) {
  for (const { dataset, value, attributes } of all(".rates button")) {
    const pressed = "label" in dataset ? label?.key === dataset.label && label.value === value : kind === value;
    attributes["aria-pressed"].value = pressed;
  }
  byId("label-filter").hidden = !label;
  byId("label-filter").textContent = label ? `${label.key} = ${label.value} ×` : "";
}

function sortBy(button) {
  list.descending = list.sort === button.value ? !list.descending : button.value !== "name";
  list.sort = button.value;
  for (const heading of all("thead th")) heading.removeAttribute("aria-sort");
  button.parentElement.setAttribute("aria-sort", list.descending ? "descending" : "ascending");
  refreshList();
}

function filterByBar(button) {
  const release = button.getAttribute("aria-pressed") === "true";
  if ("label" in button.dataset) list.label = release ? null : { key: button.dataset.label, value: button.value };
  else byId("kind").value = release ? "" : button.value;
  refreshList();
  byId("filters").scrollIntoView({ block: "nearest" });
}

function focusRow(position) {
  if (!list.matches[position]) return;
  if (Math.floor(position / PAGE_SIZE) !== list.page) drawPage(Math.floor(position / PAGE_SIZE));
  all("#rows a")[position % PAGE_SIZE].focus();
}

function stepRow(step) {
  const onPage = all("#rows a").indexOf(document.activeElement);
  focusRow(list.page * PAGE_SIZE + (onPage < 0 ? 0 : onPage + step));
}

function turnPage(step) {
  drawPage(list.page + step);
  byId("filters").scrollIntoView();
}

byId("filters").addEventListener("input", () => refreshList());
byId("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  focusRow(0);
});
byId("label-filter").addEventListener("click", () => {
  list.label = null;
  refreshList();
});
byId("previous-page").addEventListener("click", () => turnPage(-1));
byId("next-page").addEventListener("click", () => turnPage(1));
byId("rows").addEventListener("click", ({ target }) => {
  if (!target.closest("a") && getSelection().isCollapsed) target.closest("tr").querySelector("a").click();
});
byId("grouping")?.addEventListener("change", ({ target }) => {
  all(".grouping").forEach((chart, position) => (chart.hidden = position !== target.selectedIndex));
});
for (const button of all("thead button")) button.addEventListener("click", () => sortBy(button));
for (const button of all(".rates button")) button.addEventListener("click", () => filterByBar(button));
bindKeys(() => !byId("overview").hidden, { j: () => stepRow(1), k: () => stepRow(-1), "/": () => byId("search").focus() });
