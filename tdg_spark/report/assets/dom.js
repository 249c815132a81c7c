// Making elements. A string among the children becomes a text node, never markup.

const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Without case or accents. */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  return filled(element, {}, children);
}

function linkButton(words, onClick) {
  const button = html("button", { class: "link", type: "button" }, words);
  button.addEventListener("click", onClick);
  return button;
}

/** The names whose values are true, as a class attribute. */
function classes(names) {
  return Object.keys(names).filter((name) => names[name]).join(" ");
}

/** Put an element between two fractions of its parent's width. */
function placed(element, left, right = null) {
  element.style.left = `${100 * left}%`;
  if (right !== null) element.style.width = `${100 * (right - left)}%`;
  return element;
}
