"use strict";
// Users' text enters the page only as text nodes and attribute values.
const data = JSON.parse(document.getElementById("data").textContent);
const AC = 0, SKIP = data.verdicts.findIndex(([name]) => name === "SKIP");
const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat());
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function button(text, action, attributes = {}) {
  const node = html("button", attributes, text);
  node.addEventListener("click", action);
  return node;
}

const nameOf = (code) => data.verdicts[code][0];
const symbol = (name) => ({ AC: "✓", SKIP: "–" })[name] ?? name[0];
const badge = (name) => html("span", { class: `badge ${name}` }, name);
const failed = (code) => Number(code) !== AC && Number(code) !== SKIP;
const passed = (row) => [...row.marks].filter((code) => Number(code) === AC).length;
const most = (values) => values.reduce((a, b) => Math.max(a, b), 0);
const rounded = (value) => String(Math.round(value * 100) / 100);
// Long names tend to differ at their ends.
const shorten = (text, width) =>
  (text.length > width ? `${text.slice(0, width / 2 - 1)}…${text.slice(-width / 2)}` : text);
const searchable = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
const outOf = (score, full) => (score === null ? "not graded" : `${rounded(score)} of ${rounded(full)}`);

// In a class every problem has the same students in the same order.
const students = data.doubts.map((doubts, place) => {
  const rows = data.problems.map((problem) => problem.rows[place]);
  const total = rows.some((row) => row.score === null) ? null : rows.reduce((sum, row) => sum + row.score, 0);
  return { label: rows[0].label, rows, total, doubts };
});
const worth = data.problems.reduce((sum, problem) => sum + problem.rows[0].max, 0);
const binOf = ({ total }) => (total === null ? null : Math.min(10, Math.floor((10 * total) / (worth || 1) + 1e-9)));
for (const problem of data.problems) for (const row of problem.rows) row.problem = problem;
for (const student of students) for (const row of student.rows) row.student = student;
