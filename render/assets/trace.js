/* The page's trace: a tree that is made as it is opened, and a search. render/html/page_trace.c
 * writes its data. */
/* global readNumbers, element, grouped, matcher, sourceLink */
/* exported Trace */

/**
 * @typedef {object} TraceRow
 * @property {number} depth
 * @property {Term} term
 * @property {number} cost
 * @property {number} count
 * @property {number} kind One of ROW_KINDS.
 * @property {string} values
 * @property {TraceRow | null} parent
 * @property {TraceRow[]} children
 */

const ROW_KINDS = { group: 0, call: 1, instruction: 2, target: 3, charge: 4 }; // as mg_row_kind
const TRACE_ROW_NUMBERS = 6;
const TRACE_ROWS_AT_ONCE = 500;
const TRACE_MATCHES_SHOWN = 200;
/* A trace with values starts open to this depth, or until so many rows show. */
const FIRST_OPEN = { depth: 3, rows: 60 };

/**
 * @param {string} numbers
 * @param {string[]} values
 * @param {Term[]} terms
 * @returns {TraceRow[]} The first is the root.
 */
function readTrace(numbers, values, terms) {
  /** @type {TraceRow[]} */
  const stack = [];
  return readNumbers(numbers, TRACE_ROW_NUMBERS).map(([depth, term, cost, count, kind, value]) => {
    while (stack.length > 1 && stack[stack.length - 1].depth >= depth) stack.pop();
    const parent = stack.at(-1) ?? null;
    /** @type {TraceRow} */
    const row = {
      depth,
      term: terms[term],
      cost,
      count,
      kind,
      values: values[value - 1] ?? "",
      parent,
      children: [],
    };
    parent?.children.push(row);
    stack.push(row);
    return row;
  });
}

/**
 * @param {TraceRow} row
 * @param {boolean} opens Whether rows lie under it.
 */
function traceCells({ term, cost, count, kind, values }, opens) {
  const name = term.code < 0 || opens ? term.spellings[0] : sourceLink(term, term.spellings[0]);
  const style = kind === ROW_KINDS.charge ? "lines" : "";
  return [
    element(
      "span",
      { title: term.title },
      name,
      count > 1 ? element("i", {}, ` ×${grouped(count)}`) : "",
      values ? element("samp", { class: style }, values) : "",
    ),
    element("span", {}, grouped(cost)),
  ];
}

class Trace {
  /**
   * @param {string} numbers
   * @param {string[]} values
   * @param {Term[]} terms
   */
  constructor(numbers, values, terms) {
    this.read = () => readTrace(numbers, values, terms);
    /** @type {TraceRow[] | null} */
    this.rows = null;
    this.hasValues = values.length > 0;
    /** @type {Set<TraceRow>} */
    this.matches = new Set();
    /** @type {Set<TraceRow> | null} In a search: the matches, and the rows above them. */
    this.shown = null;
    this.rowsToOpen = 0;

    this.searchBox = element("input", {
      type: "search",
      placeholder: "Search",
      "aria-label": "Search the trace",
    });
    this.instructions = element("input", { type: "checkbox" });
    this.instructions.checked = !this.hasValues;
    this.note = element("output");
    this.tree = element("div");
    this.opener = element("details", {}, element("summary", {}, "Open the trace"), this.tree);
    const choice = this.hasValues ? element("label", {}, this.instructions, " Instructions") : "";
    const controls = element("div", { class: "controls" }, this.searchBox, choice, this.note);
    this.panel = element("div", { class: "trace" }, controls, this.opener);
    this.listen();
    this.opener.open = this.hasValues;
  }

  listen() {
    this.opener.addEventListener("toggle", () => this.rows || this.draw());
    this.instructions.addEventListener("change", () => this.draw());
    this.searchBox.addEventListener("input", () => this.draw());
    this.searchBox.addEventListener("keydown", (event) => {
      if (event.key === "Enter") {
        this.tree.querySelector(".match")?.scrollIntoView({ block: "center" });
      } else if (event.key === "Escape") {
        this.searchBox.value = "";
        this.draw();
      }
    });
  }

  /** @param {TraceRow[]} rows */
  search(rows) {
    const query = this.searchBox.value.trim();
    const isMatch = matcher(query);
    const found = rows.filter(
      ({ parent, term, values }) =>
        query && parent && (isMatch(term.spellings[0] + values) || isMatch(term.title)),
    );
    this.matches = new Set(found.slice(0, TRACE_MATCHES_SHOWN));
    this.shown = query ? new Set() : null;
    for (const match of this.matches)
      for (let /** @type {TraceRow | null} */ row = match; row; row = row.parent)
        this.shown?.add(row);
    const cut = found.length > TRACE_MATCHES_SHOWN ? `; the first ${TRACE_MATCHES_SHOWN} show` : "";
    const words =
      found.length === 1 ? "1 row matches" : `${grouped(found.length)} rows match${cut}`;
    this.note.textContent = query ? words : "";
  }

  draw() {
    this.rows ??= this.read();
    this.search(this.rows);
    this.opener.open = true;
    this.rowsToOpen = this.hasValues ? FIRST_OPEN.rows : 0;
    this.tree.replaceChildren();
    if (this.rows.length) this.addRows(this.tree, this.childrenOf(this.rows[0]));
  }

  /**
   * In a search, those that lead to a match; a match with none below it has all of its own.
   * @param {TraceRow} row
   */
  childrenOf(row) {
    const leading = row.children.filter((child) => this.shown?.has(child));
    if (leading.length || (this.shown && !row.parent)) return leading;
    return row.children.filter(
      ({ kind }) =>
        this.instructions.checked || (kind !== ROW_KINDS.instruction && kind !== ROW_KINDS.target),
    );
  }

  /**
   * @param {TraceRow} row
   * @param {TraceRow[]} children
   */
  startsOpen(row, children) {
    if (this.shown) return this.shown.has(children[0]);
    if (row.depth >= FIRST_OPEN.depth || children.length > this.rowsToOpen) return false;
    this.rowsToOpen -= children.length;
    return true;
  }

  /**
   * @param {HTMLElement} parent
   * @param {TraceRow[]} rows
   */
  addRows(parent, rows) {
    for (const row of rows.slice(0, TRACE_ROWS_AT_ONCE)) parent.append(this.makeRow(row));
    if (rows.length <= TRACE_ROWS_AT_ONCE) return;
    const more = parent.appendChild(element("button", { type: "button" }, "Show more"));
    more.addEventListener("click", () => {
      more.remove();
      this.addRows(parent, rows.slice(TRACE_ROWS_AT_ONCE));
    });
  }

  /** @param {TraceRow} row */
  makeRow(row) {
    const children = this.childrenOf(row);
    const style = { class: this.matches.has(row) ? "step match" : "step" };
    const cells = traceCells(row, children.length > 0);
    if (!children.length) return element("div", style, ...cells);
    const group = element("details", {}, element("summary", style, ...cells));
    group.open = this.startsOpen(row, children);
    if (group.open) this.addRows(group, children);
    else group.addEventListener("toggle", () => this.addRows(group, children), { once: true });
    return group;
  }
}
