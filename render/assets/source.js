/* The page's source panel: a function with its costs in the margin. */
/* global element, grouped */
/* exported addSource, sourceLink, numberIn */

/**
 * @typedef {[number, string, number?, number?, number?, string?, boolean?]} ListingLine Its number
 *     and text; if it ran, also count, self gas, total gas, total octas and whether the run stopped.
 *
 * @typedef {object} FunctionListing
 * @property {number} index
 * @property {string} name
 * @property {string} note
 * @property {string} unmappedSource Its text, where no source map gives it lines.
 * @property {boolean} isSource
 * @property {ListingLine[]} lines
 */

const ENTRY_OFFSET = 0xffff; // stands for a function's entry

/**
 * @param {Term} term
 * @param {string} text
 */
function sourceLink(term, text) {
  return element(
    "a",
    { href: `#source-${term.code}${term.line < 0 ? "" : `-${term.line}`}` },
    text,
  );
}

/**
 * The number in a figure such as "-$1,234.50". "<0.1%" counts as a little more than 0.
 * @param {string} text
 */
function numberIn(text) {
  return text.startsWith("<") ? 0.01 : Number(text.replace(/[^-.\d]/g, ""));
}

/**
 * @param {FunctionListing} listing
 * @param {ListingLine} line
 * @param {number} costliest In octas.
 */
function listingRow(listing, [number, text, count, self, total, octas, isStop], costliest) {
  const heat = octas && costliest ? Math.abs(numberIn(octas)) / costliest : 0;
  const figures = [count, self, total].map((value) => (value ? grouped(value) : ""));
  const label = !listing.isSource && number === ENTRY_OFFSET ? "entry" : String(number);
  return element(
    "tr",
    { "data-line": number, style: `--heat:${heat.toFixed(3)}` },
    ...figures.map((figure) => element("td", {}, figure)),
    element("td", { class: "heat" }, octas ?? ""),
    element("td", { class: "line" }, label),
    element("td", { class: "text" }, text, isStop ? element("b", {}, "stopped here") : ""),
  );
}

/** @param {FunctionListing} listing */
function listingTable(listing) {
  const titles = [
    "count",
    "self internal gas",
    "total internal gas",
    "total octas",
    listing.isSource ? "line" : "offset",
    "code",
  ];
  const costliest = listing.lines.reduce(
    (most, [, , , , , octas]) => Math.max(most, Math.abs(numberIn(octas ?? ""))),
    0,
  );
  const body = element("tbody");
  for (const line of listing.lines) body.append(listingRow(listing, line, costliest));
  const head = element("tr", {}, ...titles.map((title) => element("th", { scope: "col" }, title)));
  return element("table", { class: "listing" }, element("thead", {}, head), body);
}

/** @param {FunctionListing[]} listings */
function addSource(listings) {
  const section = document.getElementById("source");
  if (!section) return;
  const chooser = element("select", { "aria-label": "Function" });
  for (const { index, name } of listings) chooser.append(element("option", { value: index }, name));
  const note = element("p", { class: "hint" });
  const panel = element("div", {
    class: "table",
    tabindex: 0,
    role: "region",
    "aria-label": "Source",
  });
  section.append(chooser, note, panel);

  /** @param {string} index */
  function open(index) {
    const listing = listings.find((one) => one.index === Number(index));
    chooser.value = index;
    note.textContent =
      listing?.note ?? "This function costs too little to fit in the page: movegas list shows it.";
    panel.replaceChildren(
      listing?.unmappedSource ? element("pre", { class: "unmapped" }, listing.unmappedSource) : "",
      listing ? listingTable(listing) : "",
    );
  }

  /** @param {string} hash */
  function follow(hash) {
    const [, index, line] = /^#source-(\d+)(?:-(\d+))?$/.exec(hash) ?? [];
    if (!index) return;
    open(index);
    // A link to a whole function leads to where the run stopped in it, if it did.
    const row = /** @type {HTMLElement | null} */ (
      panel.querySelector(line ? `[data-line="${line}"]` : "tr:has(b)")
    );
    row?.setAttribute("aria-current", "true");
    const above = row ? row.getBoundingClientRect().top - panel.getBoundingClientRect().top : 0;
    panel.scrollTop = row ? panel.scrollTop + above - panel.clientHeight / 3 : 0;
    section?.scrollIntoView();
    panel.focus({ preventScroll: true });
  }

  chooser.addEventListener("change", () => open(chooser.value));
  // A state means that the reader has come back to a place that they left: see page.js.
  window.addEventListener("hashchange", () => history.state || follow(location.hash));
  // A link to the address that the page has already changes no hash.
  document.addEventListener("click", (event) => {
    if (/** @type {Element} */ (event.target).closest("a")?.hash === location.hash)
      follow(location.hash);
  });
  open(String(listings[0].index));
  follow(location.hash);
}
