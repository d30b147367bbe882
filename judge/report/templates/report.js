"use strict";
// Users' text enters the page only as text nodes and attribute values.
const data = JSON.parse(document.getElementById("data").textContent);
const PAGE = 60;
const AC = 0, SKIP = data.verdicts.findIndex(([name]) => name === "SKIP");
const state = { problem: data.problems[0], sort: null, descending: false, shown: PAGE, rows: [] };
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
const rounded = (value) => String(Math.round(value * 10) / 10);
const shorten = (text, width) => (text.length > width ? `${text.slice(0, width - 1)}…` : text);

// Charts

const chart = (title, ...marks) =>
  html("section", { class: "card" }, html("h2", {}, title),
    svg("svg", { viewBox: "0 0 420 170", role: "img", "aria-label": title }, ...marks));
const label = (x, y, text, anchor = "middle") => svg("text", { x, y, "text-anchor": anchor }, text);

function timeChart({ rows, tests }) {
  const ran = rows.filter((row) => row.marks);
  const top = Math.max(1.2, most(ran.map((row) => most(row.ms) / row.limit)));
  // A logarithmic scale, since most runs take a small part of the limit.
  const y = (share) => 150 - (140 * Math.log(Math.max(share, 0.001) / 0.001)) / Math.log(top / 0.001);
  const points = { pass: new Set(), fail: new Set() };
  for (const row of ran) {
    [...row.marks].forEach((code, test) => {
      if (Number(code) === SKIP) return;
      const at = `M${Math.round(45 + (365 * (test + 0.5)) / tests.length)} ${Math.round(y(row.ms[test] / row.limit))}`;
      if (failed(code)) points.fail.add(`${at}m-2.5-2.5l5 5m0-5l-5 5`);
      else points.pass.add(`${at}m-1.5 0a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0`);
    });
  }
  const rules = [[0.001, "0.1%"], [0.01, "1%"], [0.1, "10%"], [1, "limit"]].flatMap(([share, text]) => [
    svg("line", { x1: 42, x2: 415, y1: y(share), y2: y(share), class: share === 1 ? "limit" : "rule" }),
    label(38, y(share) + 4, text, "end"),
  ]);
  const paths = Object.entries(points).map(([kind, set]) => svg("path", { class: kind, d: [...set].join("") }));
  return chart("Time against the limit", rules, paths, label(228, 168, "tests in order; ○ passed, × failed"));
}

function solutionsChart({ rows, recommended }) {
  const ran = rows.filter((row) => row.marks);
  const slowest = (row) => most(row.ms) / row.limit;
  const limit = Math.min(...ran.map((row) => row.limit));
  const shown = ran.sort((a, b) => slowest(b) - slowest(a)).slice(0, 9);
  const advised = recommended && (1000 * recommended) / limit;
  const top = Math.max(1.6, advised, most(shown.map(slowest)));
  const x = (share) => 135 + (235 * share) / top;
  const rule = (share, text, kind, y) => [
    svg("line", { x1: x(share), x2: x(share), y1: 12, y2: 158, class: kind }), label(x(share), y, text)];
  return chart("Slowest solutions against the limit",
    shown.flatMap((row, place) => [
      label(130, 25 + place * 16, shorten(row.label, 22), "end"),
      svg("rect", { class: row.verdict === "AC" ? "bar" : "bar failed", x: 135, y: 15 + place * 16, width: x(slowest(row)) - 134, height: 12 }),
      label(x(slowest(row)) + 5, 25 + place * 16, `${most(row.ms)} ms`, "start"),
    ]),
    shown.length ? rule(1, `limit, ${limit / 1000} s`, "limit", 168) : [],
    shown.length && advised ? rule(advised, `recommended, ${recommended} s`, "advised", 9) : []);
}

function studentTotals() {
  const totals = new Map();
  for (const { label: student, score } of data.problems.flatMap((problem) => problem.rows)) {
    totals.set(student, (totals.get(student) ?? 0) + (score ?? NaN));
  }
  return [...totals.values()];
}

function spreadChart() {
  const full = data.problems.reduce((sum, problem) => sum + problem.rows[0].max, 0) || 1;
  const bins = Array(11).fill(0);
  for (const total of studentTotals().filter(Number.isFinite)) bins[Math.floor((10 * total) / full + 1e-9)]++;
  return chart("Spread of total marks", bins.flatMap((count, bin) => {
    const height = (130 * count) / Math.max(1, most(bins)), x = 8 + bin * 37;
    return [
      svg("rect", { class: "bar", x, y: 150 - height, width: 33, height, rx: 2 }),
      label(x + 16, 146 - height, count ? String(count) : ""),
      label(x + 16, 165, rounded((full * bin) / 10) + (bin < 10 ? "+" : "")),
    ];
  }));
}

function hardestChart({ rows, tests }) {
  const hardest = tests
    .map((name, test) => {
      const codes = rows.map((row) => row.marks[test]).filter((code) => code && Number(code) !== SKIP);
      return { name, share: codes.filter(failed).length / Math.max(1, codes.length) };
    })
    .filter(({ share }) => share)
    .sort((a, b) => b.share - a.share)
    .slice(0, 7);
  return chart("Hardest tests", hardest.length ? [] : label(210, 85, "nobody failed a test"),
    hardest.flatMap(({ name, share }, place) => [
      label(165, 19 + place * 23, shorten(name, 28), "end"),
      svg("rect", { class: "bar", x: 172, y: 7 + place * 23, width: 170 * share, height: 16, rx: 2 }),
      label(177 + 170 * share, 19 + place * 23, `${Math.round(100 * share)}% failed`, "start"),
    ]));
}

// Details

function section({ title, text, lines, more }) {
  const body = text ?? lines.flatMap(([number, before, at, after]) =>
    [html("span", { class: "number" }, String(number)), before, at && html("mark", {}, at), after, "\n"]);
  return [html("h3", {}, title), html("pre", {}, body.length ? body : "(empty)", more ? "…" : "")];
}

function openDialog(title, ...content) {
  const dialog = byId("detail");
  dialog.lastElementChild.replaceChildren(html("h2", {}, title), ...content.flat());
  if (!dialog.open) dialog.showModal();
}

function showTest(row, test) {
  const [name, meaning] = data.verdicts[row.marks[test]];
  const [message, ...sections] = (row.details[test] ?? []).map((index) => data.shared[index]);
  const abridged = failed(row.marks[test]) && !sections.length;
  openDialog(`${row.label} on ${state.problem.tests[test]}`,
    html("p", {}, badge(name), ` ${meaning}`, name === "SKIP" ? "" : `, ${row.ms[test]} ms, ${row.mib[test]} MiB`),
    message ? html("pre", {}, message) : [],
    sections.flatMap(section),
    abridged ? html("p", { class: "faint" }, "Inputs and outputs are kept for the first few failures.") : []);
}

function showRow(row) {
  const failures = [...row.marks].flatMap((code, test) => failed(code)
    ? [html("li", {}, button(state.problem.tests[test], () => showTest(row, test)), badge(nameOf(code)))] : []);
  openDialog(row.label,
    html("p", {}, badge(row.verdict), ` ${row.file} `, html("span", { class: "faint" }, row.language)),
    row.message ? html("pre", {}, row.message) : [],
    row.subtasks.map(([name, verdict, score, full]) =>
      html("p", {}, badge(verdict), ` ${name}: ${rounded(score)} of ${rounded(full)}`)),
    html("ul", {}, failures));
}

// The matrix

const columns = [
  { title: data.isClass ? "student" : "solution", key: (row) => row.label },
  { title: "verdict", key: (row) => row.verdict, cell: (row) => badge(row.verdict) },
  ...(data.isClass ? [] : [{
    title: "expected",
    key: (row) => Number(row.ok),
    cell: (row) => (row.ok ? `✓ ${row.expected}` : html("span", { class: "badge WA" }, `✗ ${row.expected}`)),
  }]),
  { title: "score", key: (row) => row.score ?? -1, cell: (row) => (row.score === null ? "?" : rounded(row.score)), figure: true },
  { title: "passed", key: passed, figure: true },
  { title: "ms", key: (row) => most(row.ms), figure: true },
];

function drawHead() {
  const tests = state.problem.tests.map((title, test) => ({ title, test, key: (row) => -(row.marks[test] ?? 99) }));
  const cells = [...columns, ...tests].map((column) => {
    const cell = html("th", { scope: "col", class: "test" in column ? "test" : "" });
    cell.append(button(column.title, () => {
      state.descending = state.sort === column && !state.descending;
      state.sort = column;
      for (const each of cells) each.removeAttribute("aria-sort");
      cell.setAttribute("aria-sort", state.descending ? "descending" : "ascending");
      drawRows();
    }, { title: column.title }));
    return cell;
  });
  byId("matrix").tHead.replaceChildren(html("tr", {}, cells));
}

function chosenRows() {
  const text = byId("search").value.toLowerCase(), verdict = byId("verdict").value;
  const rows = state.problem.rows.filter((row) =>
    row.label.toLowerCase().includes(text) && (!verdict || row.verdict === verdict));
  if (!state.sort) return rows;
  const collator = new Intl.Collator(undefined, { numeric: true });
  const order = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  const keys = new Map(rows.map((row) => [row, state.sort.key(row)]));
  return rows.sort((a, b) => order(keys.get(a), keys.get(b)) * (state.descending ? -1 : 1));
}

const markCells = data.verdicts.map(([name, meaning]) => html("td", { class: `mark ${name}`, title: meaning }, symbol(name)));

function tableRow(row) {
  const figures = columns.slice(1).map(({ key, cell, figure }) =>
    html("td", { class: figure ? "figure" : "" }, cell ? cell(row) : row.marks && String(key(row))));
  const marks = row.marks
    ? [...row.marks].map((code) => markCells[code].cloneNode(true))
    : html("td", { class: "faint", colspan: Math.max(1, state.problem.tests.length) }, shorten(row.message.replace(/\s+/g, " "), 90));
  return html("tr", {}, html("th", { scope: "row" }, html("button", {}, row.label)), figures, marks);
}

function drawRows() {
  state.rows = chosenRows();
  const shown = state.rows.slice(0, state.shown);
  byId("matrix").tBodies[0].replaceChildren(...shown.map(tableRow));
  byId("count").textContent = `${shown.length} of ${state.problem.rows.length} shown`;
  byId("more").hidden = shown.length === state.rows.length;
}

function choose(problem) {
  Object.assign(state, { problem, sort: null, shown: PAGE });
  data.problems.forEach((each, index) => byId("problems").children[index].setAttribute("aria-pressed", each === problem));
  byId("charts").replaceChildren(...(data.isClass ? [spreadChart(), hardestChart(problem)] : [solutionsChart(problem)]), timeChart(problem));
  const present = new Set(problem.rows.map((row) => row.verdict));
  byId("verdict").replaceChildren(html("option", { value: "" }, "All verdicts"),
    ...data.verdicts.filter(([name]) => present.has(name)).map(([name]) => html("option", {}, name)));
  const used = new Set(problem.rows.flatMap((row) => [...new Set(row.marks)]));
  byId("legend").replaceChildren(...[...used].sort().flatMap((code) =>
    [html("span", { class: `badge ${nameOf(code)}` }, symbol(nameOf(code))), ` ${data.verdicts[code][1]}`]));
  drawHead();
  drawRows();
}

function summary() {
  if (data.isClass) {
    const totals = studentTotals(), graded = totals.filter(Number.isFinite);
    const mean = graded.reduce((a, b) => a + b, 0) / Math.max(1, graded.length);
    const missing = totals.length - graded.length;
    return `${totals.length} students, mean total ${rounded(mean)}${missing ? `, ${missing} not fully graded` : ""}`;
  }
  const rows = data.problems.flatMap((problem) => problem.rows);
  return `${rows.filter((row) => row.ok).length} of ${rows.length} solutions as expected`;
}

byId("summary").textContent = summary();
byId("problems").append(...data.problems.map((problem) => button(problem.id, () => choose(problem))));
for (const id of ["search", "verdict"]) byId(id).addEventListener("input", drawRows);
byId("more").addEventListener("click", () => {
  state.shown *= 3;
  drawRows();
});
byId("matrix").tBodies[0].addEventListener("click", ({ target }) => {
  const cell = target.closest("td, th");
  if (!cell) return;
  const row = state.rows[cell.parentElement.sectionRowIndex];
  if (cell.classList.contains("mark")) showTest(row, cell.cellIndex - columns.length);
  else showRow(row);
});
choose(state.problem);
