/* Brings an SVG file's static frames to life. Follows flame.js. */
/* global FlameGraph, readData, readTerms, drawing */

/** @typedef {ScriptData & {graph: GraphData, top: number, margin: number}} SvgData */

function startSvg() {
  const data = /** @type {SvgData} */ (readData());
  const canvas = /** @type {SVGElement} */ (document.querySelector("#frames"));
  const root = /** @type {SVGSVGElement} */ (canvas.ownerSVGElement);
  const leastWidth = Math.min(root.width.baseVal.value, 900);
  const details = drawing("text", { class: "note", x: data.margin });
  const hint = "Click a frame to zoom. Arrow keys move, Enter zooms, Escape resets, / searches.";

  const flame = new FlameGraph(data, readTerms(data), canvas, {
    onDraw(height) {
      details.setAttribute("y", String(data.top + height + 20));
      root.setAttribute("height", String(data.top + height + 20 + data.margin));
    },
    onPoint(frame) {
      details.textContent = frame ? `${frame.term.spellings[0]}: ${flame.figures(frame)}` : hint;
    },
  });
  const controls = drawing("foreignObject", { y: 8, width: 420, height: 40 }, flame.controls);

  function fit() {
    const width = Math.max(window.innerWidth - data.margin, leastWidth);
    root.setAttribute("width", String(width));
    controls.setAttribute("x", String(width - 420 - data.margin));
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
