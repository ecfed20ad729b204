/* Usage: node live_page.js URL < TRANSACTIONS
 * Opens a node's live page in Chromium, and submits the signed transactions, which are in hex, one
 * to a line. The second must fail. A console error, a dialog or a foreign request fails the test. */
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { readFileSync } = require("node:fs");
const path = require("node:path");
const { chromium } = require("playwright-core");

const root = process.argv[2];
const [first, failing, ...rest] = readFileSync(0, "utf8").trim().split("\n");
const LABEL = `<img src=x onerror=alert(1)> ${"long".repeat(30)}`;

async function post(route, type, body) {
  const reply = await fetch(root + route, {
    method: "POST",
    headers: { "Content-Type": type },
    body,
  });
  const text = await reply.text();
  assert.ok(reply.ok, text);
}

const control = (name, body) => post(`/movegas/${name}`, "application/json", JSON.stringify(body));
const submit = (hex) =>
  post("/v1/transactions", "application/x.aptos.signed_transaction+bcs", Buffer.from(hex, "hex"));

async function screenshot(page, title) {
  const folder = process.env.MOVEGAS_SCREENSHOTS;
  if (folder) await page.screenshot({ path: path.join(folder, `${title}.png`) });
}

async function use(page) {
  const rows = page.locator("#transactions li");
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.getByText("Nothing has been submitted yet").waitFor();

  await control("label", { label: LABEL, count: 1 });
  await submit(first);
  await page.getByText("Live: 1 transaction", { exact: true }).waitFor();
  await rows.locator("a").focus();
  await submit(failing);
  await rows.nth(1).waitFor();
  assert.match(await rows.first().innerText(), /0x1::aptos_account::transfer[^]*Move abort/);
  assert.ok((await page.locator(":focus").innerText()).includes(LABEL));
  await screenshot(page, "live");

  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.setViewportSize({ width: 375, height: 700 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  await screenshot(page, "live-phone");
  await page.locator("#theme").click();
  assert.equal(await background(), light);

  await control("snapshot", {});
  for (const transaction of rest) await submit(transaction);
  await page.getByText("Live: 102 transactions").waitFor();
  assert.equal(await rows.count(), 100);
  await page.getByRole("button", { name: "Older" }).click();
  await page.getByText("Move abort").waitFor();
  assert.equal(await rows.count(), 2);
  await page.getByRole("button", { name: "Newest" }).click();
  await control("revert", { id: 1 });
  await page.getByText("Live: 2 transactions").waitFor();
  assert.equal(await rows.count(), 2);

  await rows.last().click();
  await page.locator(".frame", { hasText: "aptos_account::transfer" }).first().waitFor();
}

async function main() {
  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    page.setDefaultTimeout(120000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
    page.on("console", (message) => faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(root) || faults.push(request.url()));
    await page.goto(root);
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
