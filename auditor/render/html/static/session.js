// One session: selecting a statement, and following it to its evidence.

const session = byId("session");
let current = null; // the selected card or row of the ledger
let origin = null; // where the reader was on selecting it
let stop = 0; // the position among its places that was last shown

const cards = () => all("[data-record]", session);
const placesOf = (entry, side = ".quote") => all(`${side} [data-jump]`, entry).map((link) => link.hash.slice(1));
const panesScroll = () => getComputedStyle(session.querySelector(".pane")).overflowY === "auto";

function unfold(element) {
  element.closest("details")?.setAttribute("open", "");
}

function light(places) {
  for (const words of all(".lit", session)) words.classList.remove("lit", "telling");
  for (const place of places) {
    for (const words of wordsAt(place)) words.classList.add("lit");
  }
  if (current) for (const words of all(`[data-marked~="${current.id}"]`, session)) words.classList.add("telling");
}

const wordsAt = (place) => all(`[data-at~="${place}"]`, session);

// A long passage is shown by the words that tell, or else from its start.
function reveal(place, { focus = false, block = "center" } = {}) {
  const anchor = byId(place);
  unfold(anchor);
  (wordsAt(place).find((words) => words.matches(".telling")) ?? anchor).scrollIntoView({ block });
  if (!focus) return;
  anchor.tabIndex = -1;
  anchor.focus({ preventScroll: true });
}

function select(entry, from = entry) {
  current?.classList.remove("current");
  [current, origin, stop] = [entry, from, 0];
  entry?.classList.add("current");
  light(entry ? placesOf(entry) : []);
  byId("guide").hidden = true;
}

// Side by side, the statement and its evidence come into view while the card keeps the focus. Where one pane cannot
// show both, the evidence has the last word: the card itself quotes the statement first.
function selectCard(card) {
  if (!card) return;
  select(card);
  unfold(card);
  if (panesScroll()) {
    const [places, evidence] = [placesOf(card), placesOf(card, ".evidence")];
    for (const place of places) unfold(byId(place));
    for (const place of places.reverse()) reveal(place);
    for (const place of evidence.reverse()) reveal(place, { block: "nearest" });
  }
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

// Where the page scrolls as a whole, a jump takes the reader far away, and the browser's Back should return.
function leaveForEvidence() {
  if (!panesScroll() && !history.state?.jumped) history.pushState({ jumped: true }, "");
}

function selectStatement(words, { follow }) {
  const entry = byId(words.dataset.entry);
  select(entry, words);
  if (panesScroll() && entry.checkVisibility?.()) entry.scrollIntoView({ block: "nearest" });
  if (follow && placesOf(entry, ".evidence").length) return nextPlace();
  words.scrollIntoView({ block: "center" });
  words.focus({ preventScroll: true });
  showGuide();
}

function nextPlace() {
  const places = current ? placesOf(current) : [];
  if (!places.length) return;
  stop = (stop + 1) % places.length;
  leaveForEvidence();
  reveal(places[stop], { focus: true });
  showGuide();
}

function showGuide() {
  const count = placesOf(current).length;
  const title = document.createElement("b");
  title.textContent = current.querySelector(".title").textContent;
  const message = current.querySelector(".message")?.textContent ?? (count > 1 ? "" : say("noEvidence"));
  byId("guide-text").replaceChildren(title, message && ` · ${message}`);
  byId("guide-next").textContent = stop + 1 < count ? say("toEvidence", { position: stop + 1, total: count - 1 }) : say("toStatement");
  byId("guide-next").hidden = count < 2;
  byId("guide").hidden = false;
}

function returnToOrigin() {
  byId("guide").hidden = true;
  stop = 0;
  origin?.scrollIntoView({ block: "center" });
  origin?.focus({ preventScroll: true });
}

const goBack = () => (history.state?.jumped ? history.back() : returnToOrigin());

function jump(place, link) {
  if (byId(place).matches(".entry")) return selectCard(byId(place)); // from the deal sheet
  const entry = link.closest(".entry");
  select(entry, link);
  leaveForEvidence();
  reveal(place, { focus: true });
  if (!entry) return light([place]);
  stop = placesOf(entry).indexOf(place);
  showGuide();
}

function stepStatement(step) {
  const signs = all("a.sign", session);
  const from = signs.find((sign) => sign.dataset.entry === current?.id);
  const sign = neighbour(signs, from, step);
  if (!sign) return;
  unfold(sign);
  selectStatement(sign, { follow: false });
}

session.addEventListener("click", (event) => {
  const nearest = (selector) => event.target.closest(selector);
  const quoted = nearest(".quote")?.querySelector("[data-jump]");
  const link = nearest("[data-jump], [data-go]") ?? (quoted && !panesScroll() ? quoted : null);
  const [words, entry] = [nearest("[data-entry]"), nearest(".entry")];
  if (nearest("a")) event.preventDefault();
  else if (nearest("button, textarea") || !getSelection().isCollapsed) return; // the reader is selecting text to copy
  if (link) {
    const place = link.dataset.go ?? link.hash.slice(1);
    if (place) jump(place, link);
  } else if (words) {
    selectStatement(words, { follow: true });
  } else if (entry) {
    selectCard(entry);
    if (quoted && nearest(".evidence")) reveal(quoted.hash.slice(1));
  }
});

session.addEventListener("focusin", ({ target }) => {
  const card = target.closest("[data-record]");
  if (card && card !== current) select(card);
});

byId("guide-next").addEventListener("click", nextPlace);
byId("guide-back").addEventListener("click", goBack);
byId("guide-close").addEventListener("click", () => select(null));
addEventListener("popstate", () => session.hidden || history.state?.jumped || returnToOrigin());

// Paper cannot unfold anything. So what a verdict rests on is open in the markup, folded by script, and opened again.
addEventListener("beforeprint", () => {
  const folded = all("details[data-printed]:not([open])");
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});

bindKeys(() => !byId("guide").hidden, { Escape: goBack });
bindKeys(() => !session.hidden, {
  j: () => selectCard(neighbour(cards(), current, 1)),
  k: () => selectCard(neighbour(cards(), current, -1)),
  ".": () => stepStatement(1),
  ",": () => stepStatement(-1),
  e: nextPlace,
});
