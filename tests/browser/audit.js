/* Checks that run inside a page. Each returns a list of what it found wrong. */

/* Text that a box hides or that runs out of its box, and text too small to read. A box that scrolls
 * hides nothing. */
function findUnreadableText() {
  const LEAST_PIXELS = 10;
  const root = document.documentElement;
  const found = root.scrollWidth > innerWidth ? [`the page is ${root.scrollWidth} wide`] : [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const { parentElement: parent, data: text } = walker.currentNode;
    range.selectNode(walker.currentNode);
    const box = range.getBoundingClientRect();
    if (!text.trim() || !box.width || !parent.checkVisibility()) continue;
    const size = parseFloat(getComputedStyle(parent).fontSize) * (parent.getScreenCTM?.().a ?? 1);
    if (size < LEAST_PIXELS) found.push(`${size.toFixed(1)} px: ${text}`);
    for (let outer = parent; outer; outer = outer.parentElement) {
      const { overflowX, display } = getComputedStyle(outer);
      if (overflowX === "auto" || overflowX === "scroll") break;
      if (display === "inline" || display === "contents") continue;
      const room = outer.getBoundingClientRect();
      const hasHiddenEnd =
        overflowX !== "visible" && outer !== root && box.bottom > room.bottom + 2;
      // A line that wraps keeps its last space, outside the box.
      const slack = /\s/.test(text) ? size : 1;
      if (box.left < room.left - 1 || box.right > room.right + slack || hasHiddenEnd) {
        found.push(`runs out of <${outer.localName} ${outer.getAttribute("class")}>: ${text}`);
        break;
      }
    }
  }
  return found;
}

/* Links within the page that lead nowhere. Those into the source are looked up in its data. */
function findDeadAnchors() {
  const { listings } = JSON.parse(document.getElementById("data")?.textContent ?? "{}");
  const leadsSomewhere = (hash) => {
    const [, index, line] = /^#source-(\d+)(?:-(\d+))?$/.exec(hash) ?? [];
    if (!index) return document.getElementById(hash.slice(1));
    const listing = listings.find((one) => one.index === Number(index));
    return listing && (!line || listing.lines.some(([number]) => number === Number(line)));
  };
  const links = [...document.querySelectorAll('a[href^="#"]')];
  return links.filter((link) => !leadsSomewhere(link.hash)).map((link) => link.outerHTML);
}

/* Frames whose text has less than the contrast that WCAG asks for. axe-core cannot tell in SVG. */
function findFaintFrames() {
  const luminance = (drawn) => {
    const channels = getComputedStyle(drawn)
      .fill.match(/\d+/g)
      .map((value) => value / 255);
    const [red, green, blue] = channels.map((c) =>
      c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const isFaint = (text) => {
    const pair = [text, text.parentElement.querySelector("rect")].map(luminance);
    const isOpaque = getComputedStyle(text.parentElement).opacity === "1";
    return !isOpaque || Math.max(...pair) / Math.min(...pair) < 4.5;
  };
  return [...document.querySelectorAll(".frame text")].filter(isFaint).map((t) => t.textContent);
}

module.exports = { findUnreadableText, findDeadAnchors, findFaintFrames };
