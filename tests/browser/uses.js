/* What a person does with the pages, a case each. pages.js gives each its reader. */
const assert = require("node:assert/strict");
const { setTimeout: pause } = require("node:timers/promises");
const { findUnreadableText, findFaintFrames } = require("./audit.js");

const HOT_LINE = "leaderboard.move:81";
const currentLine = (page) => page.$eval("#source [aria-current]", (row) => row.dataset.line);

async function clickFrame({ page, frameWith, middleOf }, scope, text) {
  await page.mouse.click(...(await middleOf(await frameWith(scope, text))));
}

module.exports = {
  async "the first screen names the costly line, and shares say what they are of"(reader) {
    const { page, open, text, texts, isSeen, frameWith } = reader;
    for (const width of [375, 1280]) {
      await open("play.html", width);
      assert.equal(await text(".causes li a"), "leaderboard.move:47");
      assert.ok(await isSeen(".causes li a"));
    }
    assert.ok(await isSeen("#advice h3"));
    assert.equal(await page.$eval(".graph", (graph) => graph.parentElement.id), "storage");
    assert.match(
      await (await frameWith("#exec_io", HOT_LINE)).evaluate((frame) => frame.textContent),
      /5\d\.\d% of execution and IO, \d\.\d% of the bill/,
    );
    assert.equal(await text("#opcodes th.share"), "share of exec+IO");
    assert.ok(parseFloat(await text("#opcodes td.share")) > 10);
    assert.ok(!(await texts(".cards dt, .facts dt")).includes("Execution"));
  },

  async "a batch's cards show every digit"({ page, open, text }) {
    for (const width of [375, 1100]) {
      await open("batch/batch.html", width);
      assert.match(await text(".cards b"), /^\d{2,}(,\d{3}){3}$/);
      assert.deepEqual(await page.evaluate(findUnreadableText), []);
    }
  },

  async "a tapped frame's place can be read"(reader) {
    await reader.open("play.html", 375);
    await clickFrame(reader, "#storage", "create<");
    await reader.shows("#storage .details", "at leaderboard.move:47");
    assert.ok(await reader.isSeen("#storage .details"));
    assert.deepEqual(await reader.page.evaluate(findUnreadableText), []);
  },

  async "Show source stays while the mouse goes to it"(reader) {
    const { page, open, frameWith, middleOf, shows } = reader;
    await open("play.html");
    await page.mouse.move(...(await middleOf(await frameWith("#exec_io", HOT_LINE))));
    await shows("#exec_io .details code", HOT_LINE);
    const { x, y } = await (await page.$("#exec_io .details a")).boundingBox();
    await page.mouse.move(Math.round(x + 20), Math.round(y + 8), { steps: 12 });
    await pause(600);
    await page.mouse.down();
    await page.mouse.up();
    await page.waitForSelector("#source [aria-current]");
    assert.equal(await currentLine(page), "81");
  },

  async "a stopped frame's source opens at the stop"(reader) {
    await reader.open("failure.html");
    await clickFrame(reader, "#exec_io", "values::sum_up");
    await reader.page.keyboard.press("s");
    await reader.page.waitForSelector("#source [aria-current]");
    assert.equal(await currentLine(reader.page), "76");
    assert.ok(await reader.isSeen("#source .text b"));
  },

  async "long lines, abort messages and changed writes can be read whole"(reader) {
    const { page, open, text } = reader;
    await open("failure.html");
    await page.click("#lines td summary");
    assert.match(await text("#lines td details[open]"), /finis$/);
    assert.deepEqual(await page.evaluate(findUnreadableText), []);
    await open("what-if/batch.html");
    assert.match(await text("#changed tbody"), /write/);
    assert.deepEqual(await page.evaluate(findUnreadableText), []);
    await open("batch/batch.html");
    assert.match(await text("#failures tbody"), /ENO_ROUNDS\(0x10001\): \w/);
  },

  async "a batch's pages link both ways wherever they are, and keep the theme"(reader) {
    const { page, open, shows, hasFocus } = reader;
    const theme = () => page.evaluate(() => document.documentElement.dataset.theme);
    const arrive = async (selector, text) => {
      await shows(selector, text);
      await page.waitForSelector(".trace"); // its script has run
    };
    // The driver cannot open a file with such a name in Firefox, so a page goes there.
    await open("play.html");
    await page.evaluate(() => setTimeout(() => location.assign("other/a%20%231.html")));
    await arrive("h1", "301 transactions");
    await page.click("#theme");
    const chosen = await theme();
    await page.click(".spreads a");
    await arrive(".brand", "Back to the batch");
    assert.equal(await theme(), chosen);
    await page.click(".brand a");
    await arrive("h1", "301 transactions");
    assert.equal(await theme(), chosen);
    await page.evaluate(() => setTimeout(() => history.back()));
    await hasFocus(".brand a");
    await page.evaluate(() => localStorage.clear());
  },

  async "dimmed frames can be read"({ page, open }) {
    await open("play.html");
    await page.type("#exec_io input", "roll");
    assert.ok(await page.$("#exec_io .faded text"));
    for (const theme of ["light", "dark"]) {
      await page.evaluate((theme) => (document.documentElement.dataset.theme = theme), theme);
      assert.deepEqual(await page.evaluate(findFaintFrames), []);
    }
  },

  async "on a phone names stay by their figures, and an SVG has its size"(reader) {
    const { page, open, isFirefox } = reader;
    await open("batch/batch.html", 375);
    const scrolls = (all) => all.filter((one) => one.scrollWidth > one.clientWidth).length;
    assert.equal(await page.$$eval(".table", scrolls), 0);
    // Only Chromium can be told to lay out as a phone does.
    await open("play.exec_io.svg", 375, isFirefox ? {} : { isMobile: true });
    assert.equal(await page.evaluate(() => innerWidth), 375);
    assert.deepEqual(await page.evaluate(findUnreadableText), []);
  },

  async "keys work from anywhere, and Back gives the focus back"(reader) {
    const { page, open, hasFocus, shows, text } = reader;
    await open("play.html");
    await page.$eval("#exec_io", (section) => section.scrollIntoView());
    await page.keyboard.press("/");
    await hasFocus("#exec_io input");
    await page.keyboard.type("move:81");
    await page.keyboard.press("Enter");
    await shows("#exec_io .details code", HOT_LINE);
    await page.keyboard.press("Escape");
    await hasFocus("#exec_io .flame");
    assert.equal(await text("#exec_io output"), "");
    await page.keyboard.press("S");
    await hasFocus("#source .table");
    assert.equal(await currentLine(page), "81");
    await page.evaluate(() => history.back());
    await hasFocus("#exec_io .flame");
    await open("play.exec_io.svg");
    await page.keyboard.press("/");
    await hasFocus("input");
  },

  async "figures agree with each other"({ page, open, text, texts }) {
    await open("refund.html");
    await page.type("#storage input", "refund");
    assert.equal(await text("#storage output"), "100.0% of the refund matched");
    assert.doesNotMatch(await text("#trace"), /example::example/);
    await page.click("#summary th:nth-child(4) button");
    assert.equal((await texts("#summary td:first-child")).at(-1), "Total");

    await open("batch/batch.html");
    assert.equal(await text("#range .ends :last-child"), "entry 301");
    const hashes = (await texts("#costliest-calls td")).filter((cell) => /^0x\w{8}$/.test(cell));
    assert.ok(hashes.length > 0);
    assert.equal(new Set(hashes).size, hashes.length);
    const amounts = await texts("#exec_io .amount");
    assert.ok(amounts.some((amount) => amount.includes(",")));
    assert.ok(!amounts.some((amount) => /^\d{4}/.test(amount)));
  },

  async "a trace has values, which stay text and can be searched"(reader) {
    const { page, open, text, texts, shows } = reader;
    await open("values.html");
    await shows("#trace", 'title: "</script><img src=x onerror=alert(1)>", count: 3)');
    await page.type("#trace [type=search]", "to: 2)");
    assert.equal(await text("#trace output"), "1 row matches");
    assert.match(await text("#trace .match"), /values::apply\(.*to: 2\) → 6/);
    assert.ok(await page.$eval("#trace .match", (row) => row.checkVisibility()));
    assert.equal(await page.$("img"), null);

    await open("failure.html");
    assert.ok((await texts(".locals dt")).includes("seen"));
    assert.equal(await page.$("img"), null);
    await page.click(".stack a");
    await page.waitForSelector("#source [aria-current]");
    assert.equal(await currentLine(page), "76");
  },

  async "a what-if links each old line and each new one"({ page, open, text, shows }) {
    await open("what-if/batch.html");
    assert.equal(await text("#summary h2"), "Summary with the what-if");
    assert.match(await text("#saving-lines tbody tr"), /move:81 {2}score = .*move:81 {2}sum = /);
    await page.click("#saving-lines td:nth-last-child(2) a");
    await shows("#source option:checked", "(before the what-if)");
    await page.click("#saving-lines td:last-child a");
    await page.waitForFunction(() => !document.querySelector(":checked").text.includes("before"));
    assert.ok(await currentLine(page));
  },

  async "an expected failure is no failure"({ open, text }) {
    await open("tests.html");
    assert.doesNotMatch(await text("header"), /failed/);
  },
};
