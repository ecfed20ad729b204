/* Walks every kind of page at a phone's width and a laptop's, in light and dark. */
const assert = require("node:assert/strict");
const { existsSync } = require("node:fs");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const axe = require("axe-core");
const { findUnreadableText, findDeadAnchors, findFaintFrames } = require("./audit.js");

const PAGES = {
  transaction: "dear.html",
  "out of gas": "short.html",
  values: "values.html",
  failure: "failure.html",
  tests: "tests.html",
  batch: "batch/batch.html",
  "worst of a batch": "batch/worst/1.html",
  timings: "timed/batch.html",
  "what-if": "what-if/batch.html",
  scenario: "scenario/batch.html",
  node: null,
  graph: "dear.exec_io.svg",
  "empty graph": "failure.storage.svg",
};

/* axe-core is slow, so it gets only the first rows of each table, which are like the rest. */
function prune() {
  const later = ".sortable tbody tr:nth-child(n+4), .listing tr:nth-child(n+12), .chart *";
  for (const part of document.querySelectorAll(later)) part.remove();
}

async function findViolations(rules) {
  const options = { resultTypes: ["violations"], ...(rules && { runOnly: rules }) };
  const { violations } = await window.axe.run(options);
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

async function findDeadLinks(page) {
  const urls = await page.$$eval('a[href]:not([href^="#"])', (all) => all.map((a) => a.href));
  const dead = await page.evaluate(findDeadAnchors);
  for (const url of urls) {
    const exists = url.startsWith("file:") ? existsSync(fileURLToPath(url)) : (await fetch(url)).ok;
    if (!exists) dead.push(url);
  }
  return dead;
}

/* Collects what `check` finds at each width and in each theme. */
async function inEachLook(page, themes, check) {
  const found = [];
  for (const width of [375, 1280]) {
    await page.setViewport({ width, height: 800 });
    for (const theme of themes) {
      await page.evaluate(async (theme) => {
        document.documentElement.dataset.theme = theme;
        // The graphs follow a new width one frame later.
        for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
      }, theme);
      const faults = [...new Set(await check(width, theme))];
      found.push(...faults.slice(0, 8).map((fault) => `${width} px, ${theme}: ${fault}`));
    }
  }
  return found;
}

async function walk({ page, program, nodeUrl, open }, kind, file) {
  const isSvg = file?.endsWith(".svg");
  const themes = isSvg ? ["light"] : ["light", "dark"];
  await open(file ?? `${nodeUrl}/`, 375);
  if (!file) await page.waitForSelector("#transactions li");
  const found = await findDeadLinks(page);
  const read = async (width, theme) => {
    const folder = process.env.MOVEGAS_SCREENSHOTS;
    const name = `${program}-${kind.replaceAll(" ", "-")}-${width}-${theme}.png`;
    if (folder) await page.screenshot({ path: path.join(folder, name) });
    // A theme changes colours alone.
    const unreadable = theme === "light" ? await page.evaluate(findUnreadableText) : [];
    return [...unreadable, ...(await page.evaluate(findFaintFrames))];
  };
  found.push(...(await inEachLook(page, themes, read)));
  if (!isSvg) {
    await page.evaluate(prune);
    await page.evaluate(`${axe.source};0`);
    const audit = (_, theme) =>
      page.evaluate(findViolations, theme === "dark" && ["color-contrast", "link-in-text-block"]);
    found.push(...(await inEachLook(page, themes, audit)));
  }
  assert.deepEqual(found, []);
}

for (const [kind, file] of Object.entries(PAGES))
  module.exports[`walk: ${kind}`] = (reader) => walk(reader, kind, file);
