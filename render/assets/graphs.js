/* The page's flame graphs, each with its views and the description of one frame. */
/* global FlameGraph, element, drawing, grouped, sourceLink, KEYS_HINT */
/* exported addGraph */

/**
 * @typedef {object} GraphSection
 * @property {string} section
 * @property {number} first The tab that is open at first.
 * @property {{title: string, graph: GraphData}[]} tabs
 */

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
  // An opcode or a field has no place of its own, and takes that of the frame above it.
  let placed = frame;
  while (placed.term.code < 0 && placed.parent) placed = placed.parent;
  const link = placed.term.code < 0 ? "" : sourceLink(placed.term, "Show source");
  return [
    element("code", { title: frame.term.title }, frame.term.spellings[0]),
    element("span", {}, link, " ", flame.figures(frame)),
  ];
}

/**
 * @param {ScriptData} data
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
  document.addEventListener("keydown", (event) => {
    const isPlainS = event.key.toLowerCase() === "s" && !event.ctrlKey && !event.metaKey;
    const isHere =
      event.target === canvas || (event.target === document.body && canvas.matches(":hover"));
    if (isPlainS && isHere) details.querySelector("a")?.click();
  });

  const buttons = tabs.map(({ title }) => element("button", { type: "button" }, title));
  /** @param {number} chosen */
  function open(chosen) {
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", String(i === chosen)));
    flame.show(tabs[chosen].graph);
    legend.replaceChildren(...flame.legendItems());
  }
  buttons.forEach((button, i) => button.addEventListener("click", () => open(i)));

  const views = element("div", { class: "tabs", role: "group", "aria-label": "View" }, ...buttons);
  const toolbar = element("div", { class: "toolbar" }, views, flame.controls);
  document
    .getElementById(section)
    ?.append(element("div", { class: "graph" }, toolbar, canvas, details, legend));
  open(first);
  flame.resize(canvas.clientWidth);
  new ResizeObserver(() => requestAnimationFrame(() => flame.resize(canvas.clientWidth))).observe(
    toolbar,
  );
}
