/* The report page: sortable tables, the theme and the way back, and the start of all else. */
/* global readData, readTerms, onSlash, addGraph, addSource, numberIn, Trace */

/**
 * @typedef {object} PageParts
 * @property {GraphSection[]} graphs
 * @property {FunctionListing[]} listings
 * @property {string} trace
 * @property {string[]} traceValues
 */

const THEME_KEY = "movegas-theme";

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

/**
 * Makes it sortable, and gives cells the titles that a phone shows beside them.
 * @param {HTMLTableElement} table
 */
function startTable(table) {
  const [titles, ...rows] = table.rows;
  for (const head of titles.cells) {
    head.addEventListener("click", () => sortBy(head));
    const title = head.textContent ?? "";
    if (["name", "kind", "category", "place", "source", "entry function"].includes(title)) continue;
    for (const row of rows) row.cells[head.cellIndex].dataset.label = title;
  }
}

/* --- The theme --- */

/**
 * A browser may keep a store for each local file, so links to other pages carry the choice too.
 * @param {string | null} theme
 */
function setTheme(theme) {
  if (theme !== "dark" && theme !== "light") return;
  document.documentElement.dataset.theme = theme;
  for (const link of document.links)
    if (link.pathname !== location.pathname) link.search = `?theme=${theme}`;
  try {
    localStorage.setItem(THEME_KEY, theme);
  } catch {
    // The reader's browser keeps nothing.
  }
}

function storedTheme() {
  try {
    return localStorage.getItem(THEME_KEY);
  } catch {
    return null;
  }
}

function switchTheme() {
  const isDark = getComputedStyle(document.documentElement).colorScheme === "dark";
  const theme = isDark ? "light" : "dark";
  setTheme(theme);
  if (location.search) history.replaceState(history.state, "", `?theme=${theme}${location.hash}`);
}

/* --- Going back --- */

/* Each place that the reader leaves by a link notes what had the focus, and gets it back. */
function keepFocusInHistory() {
  /** @type {(HTMLElement | SVGElement)[]} */
  const origins = [];
  /** @param {MouseEvent} event */
  function leave(event) {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link || link.href === location.href) return;
    const graph = /** @type {SVGElement | null | undefined} */ (
      link.closest(".graph")?.querySelector(".flame")
    );
    const origin = origins.push(graph ?? link) - 1;
    history.replaceState({ origin, path: link.pathname + link.hash }, "");
  }
  function arrive() {
    const { origin, path } = history.state ?? {};
    // A page that was loaded anew has only the link's address to go by.
    const left = origins[origin] ?? [...document.links].find((a) => a.pathname + a.hash === path);
    left?.focus({ preventScroll: true });
  }
  document.addEventListener("click", leave, { capture: true });
  for (const event of ["hashchange", "pageshow"]) window.addEventListener(event, arrive);
}

/* The search box of the graph or trace that has the focus, or else fills most of the window. */
function nearestSearchBox() {
  /** @param {Element} part */
  function weight(part) {
    const { top, bottom } = part.getBoundingClientRect();
    const seen = Math.min(bottom, innerHeight) - Math.max(top, 0);
    return seen > 0 && part.contains(document.activeElement) ? Number.MAX_VALUE : seen;
  }
  const parts = [...document.querySelectorAll(".graph, .trace")];
  return parts.sort((a, b) => weight(b) - weight(a))[0]?.querySelector("input") ?? undefined;
}

function startPage() {
  const data = /** @type {ScriptData & PageParts} */ (readData());
  const terms = readTerms(data);
  setTheme(new URLSearchParams(location.search).get("theme") ?? storedTheme());
  document.getElementById("theme")?.addEventListener("click", switchTheme);
  document.querySelectorAll("table").forEach(startTable);
  for (const section of data.graphs) addGraph(data, terms, section);
  document.getElementById("trace")?.append(new Trace(data.trace, data.traceValues, terms).panel);
  addSource(data.listings);
  keepFocusInHistory();
  onSlash(nearestSearchBox);
}

startPage();
