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

/* axe-core is slow, so it gets the first rows of each table, which are like the rest. */
async function findViolations(rules) {
  const later = ".sortable tbody tr:nth-child(n+4), .listing tr:nth-child(n+30), .frame, .chart *";
  const options = { resultTypes: ["violations"], ...(rules && { runOnly: rules }) };
  const { violations } = await window.axe.run({ exclude: [later] }, options);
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

async function walk({ page, program, nodeUrl, open }, kind, file) {
  const isSvg = file?.endsWith(".svg");
  const found = [];
  for (const width of [375, 1280]) {
    await open(file ?? `${nodeUrl}/`, width);
    if (!file) await page.waitForSelector("#transactions li");
    if (!isSvg) await page.evaluate(`${axe.source};0`);
    const faults = [...(await page.evaluate(findUnreadableText)), ...(await findDeadLinks(page))];
    for (const theme of isSvg ? ["light"] : ["light", "dark"]) {
      await page.evaluate((theme) => (document.documentElement.dataset.theme = theme), theme);
      faults.push(...(await page.evaluate(findFaintFrames)));
      // A theme changes colours alone.
      const rules = theme === "dark" ? ["color-contrast", "link-in-text-block"] : null;
      if (!isSvg) faults.push(...(await page.evaluate(findViolations, rules)));
      const folder = process.env.MOVEGAS_SCREENSHOTS;
      const name = `${program}-${kind.replaceAll(" ", "-")}-${width}-${theme}.png`;
      if (folder) await page.screenshot({ path: path.join(folder, name) });
    }
    found.push(...[...new Set(faults)].slice(0, 8).map((fault) => `${width} px: ${fault}`));
  }
  assert.deepEqual(found, []);
}

for (const [kind, file] of Object.entries(PAGES))
  module.exports[`walk: ${kind}`] = (reader) => walk(reader, kind, file);
