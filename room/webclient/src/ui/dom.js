/**
 * Makes an element. Strings among the children become text, so they can never be markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {...(Node | string)} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * Adds a piece's style sheet. It goes first in the head, so it beats a page's rules for bare
 * elements, and loses to those that name the piece's class.
 * @param {string} css
 */
export function addStyle(css) {
  const style = make("style", { textContent: css });
  document.head.prepend(style);
  return style;
}
