// Builds elements. Strings become text nodes, so no entry's words can turn into markup.

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes `onclick` and the like take a function.
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  return fill(element, children);
}

/**
 * Replaces what an element holds.
 * @template {Element} E
 * @param {E} element
 * @param {Child} content
 */
export function fill(element, content) {
  element.replaceChildren();
  /** @param {Child} child */
  const append = (child) => {
    if (Array.isArray(child)) child.forEach(append);
    else if (child) element.append(child);
  };
  append(content);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Sets styles from a script, as the page's policy forbids the `style` attribute.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {Record<string, string>} styles
 */
export function styled(element, styles) {
  for (const [name, value] of Object.entries(styles)) element.style.setProperty(name, value);
  return element;
}

/** @param {string} id An element of `page.html`. */
export function slot(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id An input of `page.html`. */
export function field(id) {
  return /** @type {HTMLInputElement} */ (slot(id));
}

/** @param {string} name */
export function icon(name) {
  return svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `#icon-${name}` }));
}

/** @param {string} text Said by a screen reader. */
export function announce(text) {
  slot("announcer").textContent = text;
}

export const narrow = matchMedia("(max-width: 860px)");
export const wide = matchMedia("(width > 1100px)");
