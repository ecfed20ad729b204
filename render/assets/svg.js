/* Brings an SVG file's static frames to life. Follows flame.js. */
/* global FlameGraph, readData, readTerms, drawing, KEYS_HINT */

/** @typedef {ScriptData & {graph: GraphData, top: number, margin: number}} SvgData */

/* In pixels. */
const NARROWEST_FITTED_WIDTH = 900; // a narrower window scrolls
const DETAILS_HEIGHT = 20;
const CONTROLS_BOX = { y: 8, width: 420, height: 40 };

function startSvg() {
  const data = /** @type {SvgData} */ (readData());
  const canvas = /** @type {SVGElement} */ (document.querySelector("#frames"));
  const root = /** @type {SVGSVGElement} */ (canvas.ownerSVGElement);
  const leastWidth = Math.min(root.width.baseVal.value, NARROWEST_FITTED_WIDTH);
  const details = drawing("text", { class: "note", x: data.margin });
  const hint = `${KEYS_HINT}.`;

  const flame = new FlameGraph(data, readTerms(data), canvas, {
    onDraw(height) {
      const baseline = data.top + height + DETAILS_HEIGHT;
      details.setAttribute("y", String(baseline));
      root.setAttribute("height", String(baseline + data.margin));
    },
    onPoint(frame) {
      details.textContent = frame ? `${frame.term.spellings[0]}: ${flame.figures(frame)}` : hint;
    },
  });
  const controls = drawing("foreignObject", CONTROLS_BOX, flame.controls);

  function fit() {
    const width = Math.max(window.innerWidth - data.margin, leastWidth);
    root.setAttribute("width", String(width));
    controls.setAttribute("x", String(width - CONTROLS_BOX.width - data.margin));
    flame.resize(width - 2 * data.margin);
  }

  root.removeAttribute("viewBox");
  canvas.setAttribute("transform", `translate(${data.margin} ${data.top})`);
  canvas.before(controls);
  root.append(details);
  flame.show(data.graph);
  fit();
  window.addEventListener("resize", fit);
}

startSvg();
