/* An interactive flame graph, for the page and for the SVG files. render/flame/script.c writes its data. */
/* global readNumbers, element, drawing, grouped, signed, share, matcher */
/* exported FlameGraph, KEYS_HINT */

/**
 * @typedef {object} ScriptData
 * @property {[string, string][]} tones Each one's colour and legend.
 * @property {number} scalingFactor Internal units in one gas unit, or 0.
 * @property {number} feeTone That of a storage graph's fees.
 * @property {Metrics} metrics
 * @property {[number, number, string, ...string[]][]} terms Function, line, place, then title and
 *     spellings, of which "" repeats the one before.
 *
 * @typedef {object} Metrics In units of which a pixel has `pixel`.
 * @property {number} pixel
 * @property {number} row The height of one, with its gap.
 * @property {number} gap Between frames.
 * @property {number} narrowest A narrower frame is not drawn.
 * @property {number} advance The width of a letter.
 * @property {number} inset From a frame's side to its text.
 * @property {number} baseline Of a frame's text, from the frame's top.
 *
 * @typedef {object} GraphData
 * @property {boolean} isGas
 * @property {boolean} isDiff
 * @property {number} total
 * @property {number} bill The whole bill in this graph's unit, or 0.
 * @property {number} stop The frame where the run stopped, or -1.
 * @property {number} omitted Frames that were too small to include.
 * @property {string} frames In drawing order: depth, term, tone, total, then count, or in a
 *     differential graph before and after.
 *
 * @typedef {object} Frame
 * @property {number} index
 * @property {number} end The index after its last descendant.
 * @property {Frame | null} parent
 * @property {number} depth From 1.
 * @property {Term} term
 * @property {number} tone
 * @property {number} start
 * @property {number} total
 * @property {number[]} extra Its count, or its costs before and after.
 */

const KEYS_HINT = "Click a frame to zoom. Arrow keys move, Enter zooms, Escape resets, / searches";

/* How many numbers a frame has in `GraphData.frames`. */
const FRAME_NUMBERS = 5;
const DIFF_FRAME_NUMBERS = 6;

/* In letters. */
const SHORTEST_CUT_LABEL = 4;
const SPACE_BEFORE_AMOUNT = 2;

/* How long the pointer must rest on a frame before the frame is described, in milliseconds. On its
 * way down to the description it passes over other frames, which must not replace it. */
const REST = { usual: 40, goingDown: 400 };

const TWO_DECIMALS = new Intl.NumberFormat("en-US", {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
});

/* The mark where a run stopped, in pixels. */
const STOP = { underline: 3, line: 2, wordsWidth: 100, wordsGap: 4, wordsRise: 2 };

/**
 * @param {GraphData} graph
 * @param {Term[]} terms
 * @returns {Frame[]}
 */
function readFrames(graph, terms) {
  /** @type {Frame[]} */
  const stack = [];
  const nextStart = [0]; // by depth - 1
  const rows = readNumbers(graph.frames, graph.isDiff ? DIFF_FRAME_NUMBERS : FRAME_NUMBERS);
  return rows.map(([depth, termIndex, tone, total, ...extra], index) => {
    for (const closed of stack.splice(depth - 1)) closed.end = index;
    const start = nextStart[depth - 1];
    nextStart[depth - 1] += total;
    nextStart[depth] = start;
    const parent = stack.at(-1) ?? null;
    const term = terms[termIndex];
    const frame = { index, end: rows.length, parent, depth, term, tone, start, total, extra };
    stack.push(frame);
    return frame;
  });
}

class FlameGraph {
  /**
   * @param {ScriptData} data
   * @param {Term[]} terms
   * @param {SVGElement} canvas Where frames are drawn, from its origin.
   * @param {object} host
   * @param {(height: number) => void} host.onDraw
   * @param {(frame: Frame | null) => void} host.onPoint
   */
  constructor(data, terms, canvas, host) {
    this.data = data;
    this.terms = terms;
    this.canvas = canvas;
    this.host = host;
    this.width = 0;
    /** @type {GraphData} */
    this.graph = {
      isGas: true,
      isDiff: false,
      total: 0,
      bill: 0,
      stop: -1,
      omitted: 0,
      frames: "",
    };
    /** @type {Frame[]} */
    this.frames = [];
    /** @type {Frame | null} */
    this.zoomed = null;
    /** @type {Frame | null} The frame that keys act on. */
    this.cursor = null;
    /** @type {Set<Term> | null} */
    this.matches = null;
    this.restTimer = 0;
    this.pointerY = Infinity;

    this.searchBox = element("input", {
      type: "search",
      placeholder: "Search",
      "aria-label": "Search frames",
    });
    this.matchNote = element("output", { class: "matched" });
    this.resetButton = element("button", { type: "button", class: "reset" }, "Reset zoom");
    this.controls = element(
      "div",
      { class: "controls" },
      this.matchNote,
      this.searchBox,
      this.resetButton,
    );
    this.listen();
  }

  listen() {
    const { canvas } = this;
    canvas.setAttribute("tabindex", "0");
    canvas.setAttribute("role", "application");
    canvas.setAttribute("aria-label", "Flame graph. Arrow keys move, Enter zooms, Escape resets.");
    canvas.addEventListener("click", (event) => {
      const frame = this.frameAt(event);
      if (frame) this.choose(frame);
    });
    canvas.addEventListener("mousemove", (event) => this.point(event));
    canvas.addEventListener("mouseleave", () => {
      clearTimeout(this.restTimer);
      this.pointerY = Infinity;
    });
    canvas.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.press(event.key))
        event.preventDefault();
    });
    this.searchBox.addEventListener("input", () => this.search());
    this.searchBox.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.moveToMatch(event.shiftKey ? -1 : 1);
      else if (event.key === "Escape") this.endSearch();
      else return;
      event.preventDefault();
    });
    this.resetButton.addEventListener("click", () => this.moveTo(null, null));
  }

  /** @param {MouseEvent} event */
  point(event) {
    const frame = this.frameAt(event);
    const rest = event.pageY > this.pointerY ? REST.goingDown : REST.usual;
    this.pointerY = event.pageY;
    clearTimeout(this.restTimer);
    if (frame) this.restTimer = setTimeout(() => this.host.onPoint(frame), rest);
  }

  /** @param {GraphData} graph */
  show(graph) {
    this.graph = graph;
    this.frames = readFrames(graph, this.terms);
    this.zoomed = this.cursor = null;
    this.host.onPoint(null);
    this.search();
  }

  /** @param {number} width */
  resize(width) {
    if (width === this.width) return;
    this.width = width;
    this.draw();
  }

  /** @param {Event} event */
  frameAt(event) {
    const index = /** @type {Element} */ (event.target)
      .closest(".frame")
      ?.getAttribute("data-index");
    return index ? this.frames[Number(index)] : null;
  }

  /**
   * Zooms to a frame, or out of it if it fills the graph already.
   * @param {Frame} frame
   */
  choose(frame) {
    this.moveTo(frame, frame === this.zoomed ? frame.parent : frame);
  }

  /**
   * @param {Frame | null} cursor
   * @param {Frame | null} zoomed
   */
  moveTo(cursor, zoomed) {
    clearTimeout(this.restTimer);
    this.cursor = cursor;
    this.zoomed = zoomed;
    this.draw();
    this.host.onPoint(cursor);
  }

  /**
   * @param {Frame} frame
   * @param {string} key
   * @returns {Frame | null | undefined}
   */
  neighbour(frame, key) {
    if (key === "ArrowUp") return frame.parent;
    if (key === "ArrowDown")
      return frame.end > frame.index + 1 ? this.frames[frame.index + 1] : null;
    const row = this.frames.filter((other) => other.depth === frame.depth && this.isInView(other));
    return row[row.indexOf(frame) + (key === "ArrowLeft" ? -1 : 1)];
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the key means anything here.
   */
  press(key) {
    if (key.startsWith("Arrow")) {
      const next = this.cursor ? this.neighbour(this.cursor, key) : this.frames[0];
      if (next) this.moveTo(next, this.isInView(next) ? this.zoomed : next);
    } else if (key === "Enter" || key === " ") {
      if (this.cursor) this.choose(this.cursor);
    } else if (key === "Escape") {
      this.moveTo(this.cursor, null);
    } else {
      return false;
    }
    return true;
  }

  search() {
    const query = this.searchBox.value.trim();
    const isMatch = matcher(query);
    const found = this.terms.filter(
      (term) => query && (isMatch(term.title) || isMatch(term.spellings[0])),
    );
    const matches = new Set(found);
    this.matches = query ? matches : null;
    this.matchNote.textContent = query ? this.matchedShares(matches) : "";
    this.draw();
  }

  endSearch() {
    this.searchBox.value = "";
    this.search();
    this.canvas.focus();
  }

  /**
   * Puts the cursor on the next match or the one before, and zooms to it if it is not to be seen.
   * @param {1 | -1} direction
   */
  moveToMatch(direction) {
    const found = this.frames.filter((frame) => this.matches?.has(frame.term));
    if (direction < 0) found.reverse();
    const from = this.cursor?.index ?? -1;
    const next = found.find((frame) => direction * (frame.index - from) > 0) ?? found[0];
    if (!next) return;
    const isSeen = this.isInView(next) && (this.span(next)?.[1] ?? 0) >= this.pixels("row");
    this.moveTo(next, isSeen ? this.zoomed : next);
  }

  /**
   * What a frame's share is a share of: the graph, or in a storage graph its side of the bill.
   * @param {Frame} frame
   */
  wholeOf(frame) {
    const { isGas, isDiff, total } = this.graph;
    if (isDiff) return { name: "the graph", total, isBilled: false };
    if (isGas) return { name: "execution and IO", total, isBilled: true };
    let side = frame;
    while (side.parent) side = side.parent;
    const isBilled = side.tone === this.data.feeTone;
    return { name: `the ${side.term.title}`, total: side.total, isBilled };
  }

  /**
   * What the frames of these terms cost; one that lies below another does not count again.
   * @param {Set<Term>} terms
   */
  matchedShares(terms) {
    /** @type {Map<string, {part: number, total: number}>} */
    const sums = new Map();
    for (let i = 0; i < this.frames.length;) {
      const frame = this.frames[i];
      i = terms.has(frame.term) ? frame.end : i + 1;
      if (!terms.has(frame.term)) continue;
      const { name, total } = this.wholeOf(frame);
      sums.set(name, { part: (sums.get(name)?.part ?? 0) + frame.total, total });
    }
    const parts = [...sums].map(([name, { part, total }]) => `${share(part, total)} of ${name}`);
    return parts.length ? `${parts.join(" and ")} matched` : "No match";
  }

  /**
   * Whether it is the zoomed frame or lies below it.
   * @param {Frame} frame
   */
  isInView(frame) {
    return !this.zoomed || (frame.index >= this.zoomed.index && frame.index < this.zoomed.end);
  }

  /**
   * Its cost, share, count and place, as the static picture words them.
   * @param {Frame} frame
   */
  figures(frame) {
    const { isGas, isDiff, bill } = this.graph;
    const unit = isGas ? "internal units" : "octas";
    if (isDiff) {
      const [before, after] = frame.extra;
      const sign = after > before ? "+" : "";
      const growth = before
        ? `${sign}${Number(((100 * (after - before)) / before).toPrecision(3))}%`
        : "new";
      return `${signed(after - before)} ${unit} (${growth}), from ${grouped(before)} to ${grouped(after)}`;
    }
    const whole = this.wholeOf(frame);
    const factor = isGas ? this.data.scalingFactor : 0;
    const parts = [
      factor ? `${grouped(frame.total / factor)} gas` : "",
      `${grouped(frame.total)} ${unit}`,
      `${share(frame.total, whole.total)} of ${whole.name}`,
      whole.isBilled && bill ? `${share(frame.total, bill)} of the bill` : "",
      frame.extra[0] > 1 ? `${grouped(frame.extra[0])} times` : "",
      frame.term.place ? `at ${frame.term.place}` : "",
    ];
    return parts.filter(Boolean).join(", ");
  }

  /** An item for each colour that the graph uses. */
  legendItems() {
    const used = new Set(this.frames.map((frame) => frame.tone));
    return this.data.tones
      .filter((_, tone) => used.has(tone))
      .map(([color, legend]) => element("li", { style: `--tone:${color}` }, legend));
  }

  /** @param {keyof Metrics} name */
  pixels(name) {
    return this.data.metrics[name] / this.data.metrics.pixel;
  }

  /**
   * Its left edge and width; a frame above the zoomed one spans the graph.
   * @param {Frame} frame
   * @returns {[number, number] | null} Null if it is not to be seen.
   */
  span(frame) {
    const { zoomed } = this;
    if (zoomed && frame.index < zoomed.index && zoomed.index < frame.end) return [0, this.width];
    const scale = this.width / (zoomed?.total ?? this.graph.total);
    const width = frame.total * scale;
    if (!this.isInView(frame) || width < this.pixels("narrowest")) return null;
    return [(frame.start - (zoomed?.start ?? 0)) * scale, width];
  }

  /**
   * Its cost, or its change, as briefly as may be.
   * @param {Frame} frame
   */
  amount(frame) {
    if (this.graph.isDiff) {
      const [before, after] = frame.extra;
      return after === before ? "" : signed(after - before);
    }
    if (!this.graph.isGas || !this.data.scalingFactor) return grouped(frame.total);
    const gas = frame.total / this.data.scalingFactor;
    return gas < 0.1 ? gas.toPrecision(2) : TWO_DECIMALS.format(gas);
  }

  /**
   * Its longest name that fits, and its cost if there is room left.
   * @param {Frame} frame
   * @param {{x: number, y: number, width: number}} box
   */
  lettering(frame, box) {
    const inset = this.pixels("inset");
    const room = Math.floor((box.width - 2 * inset) / this.pixels("advance"));
    const { spellings } = frame.term;
    const cut = () => `${[...(spellings.at(-1) ?? "")].slice(0, room - 1).join("")}…`;
    const label =
      spellings.find((text) => text.length <= room) ?? (room < SHORTEST_CUT_LABEL ? "" : cut());
    if (!label) return [];
    const y = box.y + this.pixels("baseline");
    const texts = [drawing("text", { class: "label", x: box.x + inset, y }, label)];
    const amount = this.amount(frame);
    const end = { class: "amount", x: box.x + box.width - inset, y, "text-anchor": "end" };
    if (label.length + SPACE_BEFORE_AMOUNT + amount.length <= room)
      texts.push(drawing("text", end, amount));
    return texts;
  }

  /**
   * @param {Frame} frame
   * @param {[number, number]} span
   */
  drawFrame(frame, [x, fullWidth]) {
    const gap = this.pixels("gap");
    const y = (frame.depth - 1) * this.pixels("row");
    // A sliver gives up only a part of its width to the gap.
    const width = fullWidth - (fullWidth > 3 * gap ? gap : fullWidth / 4);
    const fill = this.data.tones[frame.tone][0];
    const group = drawing(
      "g",
      { class: "frame", "data-index": frame.index },
      drawing("title", {}, `${frame.term.title}\n${this.figures(frame)}`),
      drawing("rect", { x, y, width, height: this.pixels("row") - gap, rx: 2, fill }),
      ...this.lettering(frame, { x, y, width }),
    );
    if (this.matches) group.classList.add(this.matches.has(frame.term) ? "match" : "faded");
    else if (!this.isInView(frame)) group.classList.add("faded");
    group.classList.toggle("cursor", frame === this.cursor);
    return group;
  }

  /**
   * Marks the deepest frame to be seen on the way to where the run stopped.
   * @param {number} bottom
   */
  drawStop(bottom) {
    /** @type {Frame | null} */
    let frame = this.frames[this.graph.stop] ?? null;
    if (!frame || !this.isInView(frame)) return null;
    while (frame.parent && !this.span(frame)) frame = frame.parent;
    const [left, width] = this.span(frame) ?? [(frame.start * this.width) / this.graph.total, 0];
    const x = left + width - STOP.line;
    const y = frame.depth * this.pixels("row") - STOP.underline;
    const isNearEdge = x + STOP.wordsWidth > this.width;
    const words = {
      x: isNearEdge ? x - STOP.wordsGap : x + STOP.line + STOP.wordsGap,
      y: bottom - STOP.wordsRise,
      "text-anchor": isNearEdge ? "end" : "start",
    };
    return drawing(
      "g",
      { class: "stop" },
      drawing("rect", { x: left, y, width, height: STOP.underline }),
      drawing("rect", { x, y, width: STOP.line, height: bottom - y }),
      drawing("text", { class: "alarm", ...words }, "stopped here"),
    );
  }

  draw() {
    const drawn = document.createDocumentFragment();
    let rows = 0;
    for (let i = 0; i < this.frames.length;) {
      const frame = this.frames[i];
      const span = this.span(frame);
      if (span) {
        drawn.append(this.drawFrame(frame, span));
        rows = Math.max(rows, frame.depth);
      }
      i = span ? i + 1 : frame.end;
    }
    const stop = this.drawStop((rows + 1) * this.pixels("row"));
    this.canvas.replaceChildren(drawn, stop ?? "");
    this.resetButton.disabled = !this.zoomed;
    this.host.onDraw((stop ? rows + 1 : rows) * this.pixels("row"));
  }
}
