/* Usage: node pages.js chromium|firefox-esr FOLDER NODE_URL [PATTERN]
 * Runs the cases of uses.js and walk.js, or those whose names match, on the pages that test_pages.c
 * made in FOLDER. An error in a page or a dialog fails its case. */
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const puppeteer = require("puppeteer-core");

const [program, folder, nodeUrl, pattern = ""] = process.argv.slice(2);
const isFirefox = program !== "chromium";
const cases = { ...require("./uses.js"), ...require("./walk.js") };

function launch() {
  return puppeteer.launch({
    browser: isFirefox ? "firefox" : "chrome",
    executablePath: execFileSync("which", [program], { encoding: "utf8" }).trim(),
    args: isFirefox ? [] : ["--disable-gpu", "--disable-quic", "--no-sandbox"],
    timeout: 120000,
  });
}

/* What a case is given: a tab, and the few things that all cases do with it. */
function reader(page) {
  const frameWith = (scope, text) =>
    page.evaluateHandle(
      (scope, text) =>
        [...document.querySelectorAll(`${scope} .frame`)].find((frame) =>
          frame.firstChild.textContent.includes(text),
        ),
      scope,
      text,
    );
  return {
    page,
    program,
    isFirefox,
    nodeUrl,
    frameWith,
    async open(name, width = 1280, more = {}) {
      await page.setViewport({ width, height: 800, ...more });
      await page.goto(name.startsWith("http") ? name : pathToFileURL(path.join(folder, name)).href);
    },
    text: (selector) => page.$eval(selector, (found) => found.textContent),
    texts: (selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent)),
    hasFocus: (selector) =>
      page.waitForFunction((selector) => document.activeElement.matches(selector), {}, selector),
    shows: (selector, text) =>
      page.waitForFunction(
        (selector, text) => document.querySelector(selector)?.textContent.includes(text),
        {},
        selector,
        text,
      ),
    /* Whether all of its height lies in the window, with nothing over it. */
    isSeen: (selector) =>
      page.$eval(selector, (found) => {
        const { left, top, bottom } = found.getClientRects()[0];
        const hit = document.elementFromPoint(left + 2, (top + bottom) / 2);
        return top >= 0 && bottom <= innerHeight && found.contains(hit);
      }),
    /* Scrolls to it and returns its middle. */
    middleOf: (handle) =>
      handle.evaluate((found) => {
        found.scrollIntoView({ block: "center" });
        const { left, top, width, height } = found.getBoundingClientRect();
        return [Math.round(left + width / 2), Math.round(top + height / 2)];
      }),
  };
}

async function main() {
  const browser = await launch();
  try {
    for (const [name, run] of Object.entries(cases)) {
      if (!new RegExp(pattern).test(name)) continue;
      const page = await browser.newPage();
      page.setDefaultTimeout(60000);
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
      try {
        await run(reader(page));
        assert.deepEqual(faults, []);
        console.log(`ok: ${name}`);
      } catch (error) {
        console.error(`FAILED in ${program}: ${name}\n`, error, faults);
        process.exitCode = 1;
      }
      await page.close();
    }
  } finally {
    await browser.close();
  }
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
