// The node's live page. It asks for the newest transactions twice a second.

/**
 * @typedef {object} Row
 * @property {number} version
 * @property {string} hash
 * @property {string} sender
 * @property {string} function
 * @property {string | null} label
 * @property {boolean} success
 * @property {string} vm_status
 * @property {number} gas_used
 */
/** @typedef {{total: number, older: number, transactions: Row[]}} Listing */

const POLL_MILLISECONDS = 500;

/** The page shows the versions below this one; null for the newest. @type {number | null} */
let before = null;
/** @type {Row[]} */
let shown = [];

/** @param {string} selector @param {ParentNode} parent */
function find(selector, parent = document) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/** Leaves the ends of each long address. @param {string} text */
function shorten(text) {
  return text.replace(/0x([0-9a-f]{64})/g, (_, digits) => {
    const bare = digits.replace(/^0+(?=.)/, "");
    return bare.length <= 8 ? `0x${bare}` : `0x${digits.slice(0, 4)}…${digits.slice(-4)}`;
  });
}

/** @param {Row} row */
function makeItem(row) {
  const template = /** @type {HTMLTemplateElement} */ (find("#row"));
  const item = /** @type {HTMLElement} */ (find("li", template.content).cloneNode(true));
  item.dataset.key = `${row.version} ${row.hash}`;
  find("a", item).setAttribute("href", `/movegas/transactions/${row.hash}/report`);
  find(".function", item).textContent = shorten(row.function);
  find(".gas", item).textContent = `${row.gas_used.toLocaleString("en")} gas`;
  const facts = [row.label, `version ${row.version}`, `from ${shorten(row.sender)}`];
  find(".hint", item).textContent = facts.filter(Boolean).join(" · ");
  find(".status", item).textContent = row.success ? "" : shorten(row.vm_status);
  return item;
}

/** Items that stay are not touched, so that focus and selection survive. @param {Row[]} rows */
function showRows(rows) {
  const list = find("#transactions");
  const keys = new Set(rows.map((row) => `${row.version} ${row.hash}`));
  for (const item of list.querySelectorAll("li"))
    if (!keys.has(item.dataset.key ?? "")) item.remove();
  let next = list.firstElementChild;
  for (const row of rows) {
    if (next?.getAttribute("data-key") === `${row.version} ${row.hash}`)
      next = next.nextElementSibling;
    else list.insertBefore(makeItem(row), next);
  }
  shown = rows;
}

/** @param {string} text @param {boolean} isFailure */
function showState(text, isFailure) {
  const state = find("#state");
  if (state.textContent !== text) state.textContent = text;
  state.classList.toggle("failed", isFailure);
}

async function refresh() {
  const asked = before;
  try {
    const reply = await fetch(`/movegas/transactions${asked === null ? "" : `?before=${asked}`}`);
    if (!reply.ok) throw new Error(reply.statusText);
    const listing = /** @type {Listing} */ (await reply.json());
    if (asked !== before) return;
    showRows(listing.transactions);
    const total = listing.total.toLocaleString("en");
    showState(`Live: ${total} transaction${listing.total === 1 ? "" : "s"}`, false);
    find("#empty").hidden = listing.total > 0;
    find("#pages").hidden = before === null && listing.older === 0;
    find("#newest").toggleAttribute("disabled", before === null);
    find("#older").toggleAttribute("disabled", listing.older === 0);
  } catch {
    showState("The node does not answer", true);
  }
}

async function poll() {
  await refresh();
  setTimeout(poll, POLL_MILLISECONDS);
}

/** @param {number | null} version */
function goTo(version) {
  before = version;
  refresh();
}

find("#newest").addEventListener("click", () => goTo(null));
find("#older").addEventListener("click", () => goTo(shown.at(-1)?.version ?? null));
find("#theme").addEventListener("click", () => {
  const root = document.documentElement;
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
});
poll();
