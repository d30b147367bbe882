// Helpers that make elements and format text.
// Users' text enters the page only through these, as text nodes and attribute values.

const byId = (id) => document.getElementById(id);

// A child may be a node, a string, or a list of those. An empty list stands for no child.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat());
  return node;
}

function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function button(text, onClick, attributes = {}) {
  const node = html("button", attributes, text);
  node.addEventListener("click", onClick);
  return node;
}

// Returns a label in the colour of a verdict.
const badge = (verdict, text = verdict) => html("span", { class: `badge ${verdict}` }, text);

// Returns the one character that stands for a verdict in the matrix.
function symbol(verdict) {
  if (verdict === "AC") return "✓";
  if (verdict === "SKIP") return "–";
  return verdict[0];
}

const rounded = (value) => String(Math.round(value * 100) / 100);

function outOf(score, maxScore) {
  if (score === null) return "not graded";
  return `${rounded(score)} of ${rounded(maxScore)}`;
}

// Cuts out the middle of a long text, since long names tend to differ at their ends.
function shorten(text, width) {
  if (text.length <= width) return text;
  return `${text.slice(0, width / 2 - 1)}…${text.slice(-width / 2)}`;
}

// The letters that Unicode does not split into a plain letter and an accent.
const PLAIN_LETTERS = { ı: "i", ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

// Drops accents and letter case, so that a search for "zoe" finds "Zoé".
function searchable(text) {
  const combiningMarks = /\p{M}/gu;
  const letters = [...text.normalize("NFD").replace(combiningMarks, "").toLowerCase().trim()];
  return letters.map((letter) => PLAIN_LETTERS[letter] ?? letter).join("");
}
