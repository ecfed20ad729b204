/* Brings an SVG file's static frames to life, and fits them and their caption to the window. */
/* global FlameGraph, readData, readTerms, element, drawing, onSlash, KEYS_HINT */

/**
 * @typedef {ScriptData & {graph: GraphData, heading: [string, string][], margin: number}} SvgData
 *     Each line of the heading has its class and its text.
 */

const GAP = 8; // in pixels, above and below the frames

/**
 * A box of HTML, whose text wraps.
 * @param {Node[]} content
 */
function sheet(...content) {
  const inside = element("div", { class: "sheet" }, ...content);
  const box = drawing("foreignObject", {}, inside);
  /**
   * @param {{x: number, y: number, width: number}} place
   * @returns {number} Where it ends.
   */
  function put(place) {
    for (const [name, value] of Object.entries(place)) box.setAttribute(name, String(value));
    box.setAttribute("height", "1");
    const height = Math.ceil(inside.getBoundingClientRect().height);
    box.setAttribute("height", String(height));
    return place.y + height;
  }
  return { box, put };
}

function startSvg() {
  const data = /** @type {SvgData} */ (readData());
  const { margin } = data;
  const canvas = /** @type {SVGElement} */ (document.querySelector("#frames"));
  const root = /** @type {SVGSVGElement} */ (canvas.ownerSVGElement);
  const details = element("p", { class: "note", "aria-live": "polite" });
  const legend = element("ul", { class: "legend" });
  const hasFrames = data.graph.total > 0;
  let framesHeight = 0;

  const flame = new FlameGraph(data, readTerms(data), canvas, {
    onDraw(height) {
      framesHeight = height;
      arrange();
    },
    onPoint(frame) {
      const hint = hasFrames ? `${KEYS_HINT}.` : "";
      details.textContent = frame ? `${frame.term.spellings[0]}: ${flame.figures(frame)}` : hint;
      arrange();
    },
  });
  const lines = data.heading.map(([style, text]) => element("p", { class: style }, text));
  const head = sheet(...lines, ...(hasFrames ? [legend, flame.controls] : []));
  const foot = sheet(details);

  function arrange() {
    const { width } = flame;
    const top = head.put({ x: margin, y: margin, width }) + GAP;
    canvas.setAttribute("transform", `translate(${margin} ${top})`);
    const bottom = foot.put({ x: margin, y: top + framesHeight + GAP, width });
    root.setAttribute("height", String(bottom + margin));
  }

  // Without this a phone lays the file out for a window of 980 pixels, and shrinks it.
  root.append(
    element("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
  );
  root.removeAttribute("viewBox");
  root.setAttribute("width", "100%");
  document.querySelector("#heading")?.replaceWith(head.box);
  root.append(foot.box);
  flame.show(data.graph);
  legend.append(...flame.legendItems());

  const fit = () => flame.resize(root.getBoundingClientRect().width - 2 * margin);
  fit();
  fit(); // the first may have brought a scroll bar
  window.addEventListener("resize", fit);
  onSlash(() => flame.searchBox);
}

startSvg();
