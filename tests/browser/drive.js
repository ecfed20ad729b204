/* Usage: node drive.js CASE FILE TOTAL_GAS
 * Opens a rendered file in Chromium and uses it as a person would. A console error, a dialog or a
 * request for anything else fails the case. */
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const [name, file, totalGas] = process.argv.slice(2);
const SHOP = "0xc94e3a1f5b7d9e2c4a6f8b0d1e3c5a7f9b2d4e6c8a0f1b3d5e7c9a2f4b6d8e01";

const frame = (scope, text) => scope.locator(".frame", { hasText: text }).first();
const widthOf = async (locator) => (await locator.boundingBox()).width;
const column = (table, n) => table.locator(`tbody td:nth-child(${n})`).allTextContents();

async function screenshot(page, title) {
  const folder = process.env.MOVEGAS_SCREENSHOTS;
  const fullPage = file.endsWith(".html");
  if (folder) await page.screenshot({ path: path.join(folder, `${title}.png`), fullPage });
}

async function zoomAndSearch(scope) {
  const sum = frame(scope, "::shop::sum");
  assert.match(
    await sum.locator("title").textContent(),
    new RegExp(`^${SHOP}::shop::sum\n4.69804 gas`),
  );
  const before = await widthOf(sum);
  await sum.click();
  assert.ok((await widthOf(sum)) > 2 * before);
  assert.equal(await frame(scope, "intrinsic").count(), 0);
  await scope.getByText("Reset zoom", { exact: true }).click();
  assert.equal(await widthOf(sum), before);

  await scope.locator("input").fill("withdraw|deposit");
  assert.equal(await scope.locator(".match").count(), 2);
  const share = (100 * 2 * (1838 + 920881 + 220)) / totalGas;
  assert.equal(
    await scope.locator("output").textContent(),
    `${share.toFixed(1)}% of execution and IO matched`,
  );
  await scope.locator("input").fill("nothing(");
  assert.equal(await scope.locator("output").textContent(), "No match");
  await scope.locator("input").fill("");
}

const cases = {
  async svg(page) {
    await zoomAndSearch(page);
    await page.locator("input").fill("load");
    await screenshot(page, "svg");
  },

  async storageSvg(page) {
    await screenshot(page, "storage");
    await frame(page, "refund").click();
    assert.equal(await frame(page, "create<").count(), 0);
    assert.match(
      await frame(page, "delete<").textContent(),
      /21,000 octas, 100.0% of the refund, at shop.move:11/,
    );
  },

  async page(page) {
    await screenshot(page, "page");
    const graph = page.locator("#exec_io");
    await zoomAndSearch(graph);

    await frame(graph, "shop.move:34").click();
    await graph.getByText("Show source").click();
    assert.match(
      await page.locator("#source [aria-current]").textContent(),
      /34 +total = total \+/,
    );

    await graph.getByText("Inverted").click();
    assert.match(await graph.locator(".frame").first().textContent(), /::shop::sum/);
    await page.locator("#storage").getByText("By call path").click();
    assert.equal(await frame(page.locator("#storage"), "0x1::table::add_box").count(), 1);

    const opcodes = page.locator("#opcodes");
    await opcodes.getByRole("button", { name: "name" }).click();
    const names = await column(opcodes, 3);
    assert.equal(names[0], "add");
    assert.equal(names.at(-1), "vec_len");
    await opcodes.getByRole("button", { name: "internal gas" }).click();
    assert.equal((await column(opcodes, 4))[0], "3,654,000");
    await opcodes.getByRole("button", { name: "internal gas" }).click();
    assert.equal((await column(opcodes, 4))[0], "220");

    const trace = page.locator("#trace");
    assert.equal(await trace.locator(".step").count(), 0);
    await trace.getByText("Open the trace").click();
    await trace.getByText("::shop::buy").click();
    await trace.getByText("::shop::sum").click();
    await trace.getByText("Show more").waitFor();
    await trace.getByText("::shop::sum").click();
    await page.locator("#theme").click();
    await screenshot(page, "page-used");
  },

  async keyboard(page) {
    const isOnGraph = () => page.evaluate(() => document.activeElement.matches("#exec_io .flame"));
    for (let presses = 0; !(await isOnGraph()); presses++) {
      assert.ok(presses < 100, "Tab never reaches the graph");
      await page.keyboard.press("Tab");
    }
    const graph = page.locator("#exec_io");
    for (const key of ["Down", "Right", "Right", "Down"]) await page.keyboard.press(`Arrow${key}`);
    assert.equal(await graph.locator(".details code").getAttribute("title"), `${SHOP}::shop::sum`);
    await page.keyboard.press("Enter");
    assert.equal(await frame(graph, "intrinsic").count(), 0);
    await page.keyboard.press("Escape");
    assert.equal(await frame(graph, "intrinsic").count(), 1);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("s");
    assert.equal(await page.locator("#source [aria-current]").getAttribute("data-line"), "34");
  },

  async phone(page) {
    await page.setViewportSize({ width: 390, height: 844 });
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await paper();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await paper(), light);
    await page.waitForFunction(() => document.documentElement.scrollWidth <= 390);
    assert.match(
      await page.locator(".status").textContent(),
      /^Failed at shop.move:15: Move abort/,
    );
    assert.equal(await page.locator("#exec_io .stop text").textContent(), "stopped here");
    assert.match(await page.locator("#storage").textContent(), /No storage fee/);
    await screenshot(page, "phone");
  },

  async awkward(page) {
    await frame(page, "load<").click();
    if (file.endsWith(".html")) await page.getByText("Open the trace").click();
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.locator("script").count(), 2);
    const tooltip = await frame(page, "load<").locator("title").textContent();
    assert.ok(tooltip.includes(`</script><!--]]><img src=x onerror="alert('x')">&amp;\\x1b[31m`));
  },

  async large(page) {
    const graph = page.locator("#exec_io");
    await screenshot(page, "large");
    await frame(graph, /::function_number_21\n/).click();
    assert.ok((await widthOf(frame(graph, /::function_number_85\n/))) > 200);
  },

  /* Its own viewer, from npm. Its table is made of text, unlike its graphs. */
  async speedscope(page) {
    await page.locator("input[type=file]").setInputFiles(file);
    await page.getByText("Sandwich").click();
    const row = async (text) =>
      (await page.locator("tr", { hasText: text }).first().innerText()).replace(/,/g, "");
    const percent = Math.round((100 * 2760000) / totalGas);
    assert.match(await row("intrinsic"), new RegExp(`^2760000 \\(${percent}%\\)`));
    assert.match(await row("::shop::sum"), /^4698040 /);
    await page.keyboard.press("n");
    await page.locator("tr", { hasText: "create<" }).waitFor();
    assert.match(await row("create<"), /^43200 \(100%\)/);
  },
};

async function main() {
  const isViewer = name === "speedscope";
  const url = pathToFileURL(
    isViewer ? require.resolve("speedscope/dist/release/index.html") : file,
  ).href;
  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true });
    page.setDefaultTimeout(120000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
    if (!isViewer) {
      page.on("console", (message) => faults.push(message.text()));
      page.on("request", (request) => request.url() === url || faults.push(request.url()));
    }
    await page.goto(url);
    assert.deepEqual(faults, []);
    await cases[name](page);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
