"use strict";
/* What the scripts of the page and of the SVG files share: their data, elements and numbers. */
/* exported readData, readTerms, readNumbers, element, drawing, grouped, signed, share, matcher, onSlash */

/**
 * @typedef {object} Term
 * @property {number} code The function whose listing shows it, or -1.
 * @property {number} line In that listing, or -1.
 * @property {string} place
 * @property {string} title With whole addresses.
 * @property {string[]} spellings Longest first.
 */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const HTML_NAMESPACE = "http://www.w3.org/1999/xhtml";

/** @returns {ScriptData} */
function readData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "");
}

/**
 * @param {ScriptData} data
 * @returns {Term[]}
 */
function readTerms(data) {
  return data.terms.map(([code, line, place, ...texts]) => {
    for (let i = 1; i < texts.length; i++) texts[i] ||= texts[i - 1];
    return { code, line, place, title: texts[0], spellings: texts.slice(1) };
  });
}

/**
 * Reads "1,2,3,4," as rows of `size` numbers.
 * @param {string} text
 * @param {number} size
 */
function readNumbers(text, size) {
  const numbers = text.split(",").map(Number);
  const count = Math.floor((numbers.length - 1) / size);
  return Array.from({ length: count }, (_, row) => numbers.slice(row * size, (row + 1) * size));
}

/**
 * @param {string} namespace
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function make(namespace, tag, attributes, children) {
  const made = document.createElementNS(namespace, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes = {}, ...children) {
  return /** @type {HTMLElementTagNameMap[Tag]} */ (
    make(HTML_NAMESPACE, tag, attributes, children)
  );
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function drawing(tag, attributes = {}, ...children) {
  return /** @type {SVGElementTagNameMap[Tag]} */ (make(SVG_NAMESPACE, tag, attributes, children));
}

const GROUPED = new Intl.NumberFormat("en-US", { maximumFractionDigits: 6 });

/** @param {number} value */
function grouped(value) {
  return GROUPED.format(value);
}

/** @param {number} change */
function signed(change) {
  return change > 0 ? `+${grouped(change)}` : grouped(change);
}

/**
 * @param {number} part
 * @param {number} whole
 */
function share(part, whole) {
  const percent = ((100 * part) / whole).toFixed(1);
  return part > 0 && percent === "0.0" ? "<0.1%" : `${percent}%`;
}

/**
 * Tests names for a query: as plain text, and as a regular expression if it is one.
 * @param {string} query
 * @returns {(text: string) => boolean}
 */
function matcher(query) {
  const plain = query.toLowerCase();
  /** @param {string} text */
  const contains = (text) => text.toLowerCase().includes(plain);
  try {
    const pattern = new RegExp(query, "i");
    return (text) => contains(text) || pattern.test(text);
  } catch {
    return contains;
  }
}

/**
 * Makes "/" start a search from anywhere but a field.
 * @param {() => HTMLElement | undefined} findBox
 */
function onSlash(findBox) {
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement;
    if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    findBox()?.focus();
  });
}
