/* The report page: graphs, sortable tables, source and trace. Follows flame.js. */
/* global FlameGraph, readData, readTerms, readNumbers, element, drawing, grouped, KEYS_HINT */

/**
 * @typedef {object} GraphSection
 * @property {string} section
 * @property {number} first The tab that is open at first.
 * @property {{title: string, graph: GraphData}[]} tabs
 *
 * @typedef {[number, string, number?, number?, number?, string?, boolean?]} ListingLine Its number
 *     and text; if it ran, also count, self gas, total gas, total octas and whether the run stopped.
 *
 * @typedef {object} Listing
 * @property {number} index
 * @property {string} name
 * @property {string} note
 * @property {string} unmappedSource Its text, where no source map gives it lines.
 * @property {boolean} isSource
 * @property {ListingLine[]} lines
 *
 * @typedef {{depth: number, term: Term, cost: number, count: number}} TraceRow
 *
 * @typedef {ScriptData & {graphs: GraphSection[], listings: Listing[], trace: string}} PageData
 */

const ENTRY_OFFSET = 0xffff; // stands for a function's entry
const TRACE_ROW_NUMBERS = 4;
const TRACE_ROWS_AT_ONCE = 500;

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

/* --- Graphs --- */

/**
 * @param {PageData} data
 * @param {Frame[]} frames
 */
function legendItems(data, frames) {
  const used = new Set(frames.map((frame) => frame.tone));
  return data.tones
    .filter((_, tone) => used.has(tone))
    .map(([color, legend]) => element("li", { style: `--tone:${color}` }, legend));
}

/**
 * @param {FlameGraph} flame
 * @param {Frame | null} frame
 * @returns {(Node | string)[]}
 */
function describe(flame, frame) {
  if (!frame) {
    const { omitted } = flame.graph;
    const note = omitted
      ? ` The ${grouped(omitted)} smallest frames are counted in their parents.`
      : "";
    return [`${KEYS_HINT}, S shows the source.${note}`];
  }
  const link = frame.term.code < 0 ? "" : sourceLink(frame.term, "Show source");
  return [
    element("code", { title: frame.term.title }, frame.term.spellings[0]),
    element("span", {}, link, " ", flame.figures(frame)),
  ];
}

/**
 * @param {PageData} data
 * @param {Term[]} terms
 * @param {GraphSection} section
 */
function addGraph(data, terms, { section, first, tabs }) {
  if (!tabs[0].graph.total) return;
  const canvas = drawing("svg", { class: "flame" });
  const legend = element("ul", { class: "legend" });
  const details = element("p", { class: "details", "aria-live": "polite" });
  const flame = new FlameGraph(data, terms, canvas, {
    onDraw: (height) => canvas.setAttribute("height", String(height)),
    onPoint: (frame) => details.replaceChildren(...describe(flame, frame)),
  });
  canvas.addEventListener("keydown", (event) => {
    if (event.key === "s" && !event.ctrlKey && !event.metaKey) details.querySelector("a")?.click();
  });

  const buttons = tabs.map(({ title }) => element("button", { type: "button" }, title));
  /** @param {number} chosen */
  function open(chosen) {
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", String(i === chosen)));
    flame.show(tabs[chosen].graph);
    legend.replaceChildren(...legendItems(data, flame.frames));
  }
  buttons.forEach((button, i) => button.addEventListener("click", () => open(i)));

  const views = element("div", { class: "tabs", role: "group", "aria-label": "View" }, ...buttons);
  const toolbar = element("div", { class: "toolbar" }, views, flame.controls);
  document
    .getElementById(section)
    ?.append(element("div", { class: "graph" }, toolbar, details, canvas, legend));
  open(first);
  flame.resize(canvas.clientWidth);
  new ResizeObserver(() => requestAnimationFrame(() => flame.resize(canvas.clientWidth))).observe(
    toolbar,
  );
}

/* --- Tables --- */

/** @param {HTMLTableCellElement} head */
function sortBy(head) {
  const body = head.closest("table")?.tBodies[0];
  if (!body) return;
  const isFigure = head.matches(".number, .share");
  const was = head.getAttribute("aria-sort");
  const descending = was ? was === "ascending" : isFigure;
  for (const other of head.parentElement?.children ?? []) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const collator = new Intl.Collator("en", { numeric: true });
  const rows = [...body.rows].map((row) => ({
    row,
    text: row.cells[head.cellIndex].textContent ?? "",
  }));
  rows.sort((a, b) => {
    const order = isFigure ? numberIn(a.text) - numberIn(b.text) : collator.compare(a.text, b.text);
    return descending ? -order : order;
  });
  body.append(...rows.map(({ row }) => row));
}

/* --- Source --- */

/**
 * @param {Listing} listing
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

/** @param {Listing} listing */
function listingTable(listing) {
  const titles = [
    "count",
    "self gas",
    "total gas",
    "total octas",
    listing.isSource ? "line" : "offset",
    "",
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

/** @param {Listing[]} listings */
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
    const row = /** @type {HTMLElement | null} */ (panel.querySelector(`[data-line="${line}"]`));
    row?.setAttribute("aria-current", "true");
    panel.scrollTop = row ? row.offsetTop - panel.clientHeight / 3 : 0;
    section?.scrollIntoView();
    panel.focus({ preventScroll: true });
  }

  chooser.addEventListener("change", () => open(chooser.value));
  window.addEventListener("hashchange", () => follow(location.hash));
  // A link to the address that the page has already changes no hash.
  document.addEventListener("click", (event) => {
    if (/** @type {Element} */ (event.target).closest("a")?.hash === location.hash)
      follow(location.hash);
  });
  open(String(listings[0].index));
  follow(location.hash);
}

/* --- Trace --- */

/**
 * @param {TraceRow} row
 * @param {boolean} opens Whether rows lie under it.
 */
function traceCells({ term, cost, count }, opens) {
  const name = term.code < 0 || opens ? term.spellings[0] : sourceLink(term, term.spellings[0]);
  const times = count > 1 ? element("i", {}, ` ×${grouped(count)}`) : "";
  return [element("span", { title: term.title }, name, times), element("span", {}, grouped(cost))];
}

/**
 * Adds the rows that lie directly under one, from `first` on. Theirs are made when they are opened.
 * @param {HTMLElement} parent
 * @param {TraceRow[]} rows
 * @param {number} first
 */
function addTraceRows(parent, rows, first) {
  const { depth } = rows[first];
  for (let i = first, added = 0; i < rows.length && rows[i].depth >= depth; i++) {
    if (rows[i].depth > depth) continue;
    if (added++ === TRACE_ROWS_AT_ONCE) {
      const more = parent.appendChild(element("button", { type: "button" }, "Show more"));
      more.addEventListener("click", () => {
        more.remove();
        addTraceRows(parent, rows, i);
      });
      return;
    }
    const opens = rows[i + 1]?.depth > depth;
    const cells = traceCells(rows[i], opens);
    if (!opens) {
      parent.append(element("div", { class: "step" }, ...cells));
      continue;
    }
    const group = parent.appendChild(
      element("details", {}, element("summary", { class: "step" }, ...cells)),
    );
    group.addEventListener("toggle", () => addTraceRows(group, rows, i + 1), { once: true });
  }
}

/**
 * @param {string} numbers
 * @param {Term[]} terms
 */
function addTrace(numbers, terms) {
  const trace = element("details", { class: "trace" }, element("summary", {}, "Open the trace"));
  document.getElementById("trace")?.append(trace);
  function fill() {
    const rows = readNumbers(numbers, TRACE_ROW_NUMBERS).map(([depth, term, cost, count]) => ({
      depth,
      term: terms[term],
      cost,
      count,
    }));
    if (rows.length > 1) addTraceRows(trace, rows, 1); // the first row is the root
  }
  trace.addEventListener("toggle", fill, { once: true });
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

function startPage() {
  const data = /** @type {PageData} */ (readData());
  const terms = readTerms(data);
  document.getElementById("theme")?.addEventListener("click", switchTheme);
  for (const head of document.querySelectorAll("th"))
    head.addEventListener("click", () => sortBy(head));
  for (const section of data.graphs) addGraph(data, terms, section);
  addTrace(data.trace, terms);
  addSource(data.listings);
}

startPage();
