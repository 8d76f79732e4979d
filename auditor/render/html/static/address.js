// The address holds all that the list shows, and the open session, so a reload, Back and a link keep them.

const address = () => new URLSearchParams(location.hash.slice(1));

// The present address with these values. An empty one is left out.
function addressWith(values) {
  const next = address();
  for (const [name, value] of Object.entries(values)) {
    if (value) next.set(name, value);
    else next.delete(name);
  }
  return `#${next}`;
}

// Only a step to another screen is worth a press of Back.
function goTo(values, { step = false } = {}) {
  history[step ? "pushState" : "replaceState"](null, "", addressWith(values));
  route();
}
