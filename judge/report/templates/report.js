const PAGE = 60;
// What the reader chose lies in the address, so that it outlasts a reload.
const state = { view: data.isClass ? "" : data.problems[0].id, sort: "", descending: "", search: "", verdict: "", bin: "",
  ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
let shownRows = [], room = PAGE;
const currentProblem = () => data.problems.find(({ id }) => id === state.view) ?? (data.isClass ? null : data.problems[0]);

function change(changes, redraw = drawRows) {
  Object.assign(state, changes);
  history.replaceState(null, "", `#${new URLSearchParams(state)}`);
  redraw();
}

const nameColumn = { title: data.isClass ? "student" : "solution", key: (row) => row.label };
const figure = (score) => (score === null ? "?" : rounded(score));

const classColumns = () => [
  nameColumn,
  { title: `total of ${rounded(worth)}`, id: "score", key: ({ total }) => total ?? -1, cell: ({ total }) => figure(total), figure: true },
  ...data.problems.map((problem, place) => ({
    title: `${problem.title} (${rounded(problem.rows[0].max)})`,
    key: ({ rows }) => rows[place].score ?? -1,
    cell: ({ rows }) => [badge(rows[place].verdict), ` ${figure(rows[place].score)}`, rows[place].notes.length ? " *" : ""],
  })),
  { title: "look at", key: ({ doubts }) => doubts.length, cell: ({ doubts }) => shorten(doubts.join("; "), 80) },
];

const problemColumns = () => [
  nameColumn,
  { title: "verdict", key: (row) => row.verdict, cell: (row) => badge(row.verdict) },
  ...(data.isClass ? [] : [{
    title: "expected",
    key: (row) => Number(row.ok),
    cell: (row) => (row.ok ? `✓ ${row.expected}` : html("span", { class: "badge WA" }, `✗ ${row.expected}`)),
  }]),
  { title: "score", key: (row) => row.score ?? -1, cell: (row) => figure(row.score), figure: true },
  { title: "passed", key: passed, figure: true },
  { title: "ms", key: (row) => most(row.ms), figure: true },
];

const mainColumns = () => (currentProblem() ? problemColumns() : classColumns());
const allColumns = () => [...mainColumns(),
  ...(currentProblem()?.tests ?? []).map((title, test) => ({ title, id: `test ${title}`, test, key: (row) => -(row.marks[test] ?? 99) }))];
const idOf = (column) => column.id ?? column.title;

function drawHead() {
  // The heading is one stop for Tab; the arrow keys move within it.
  const cells = allColumns().map((column, place) => html("th", { scope: "col", class: "test" in column ? "test" : "" },
    button(shorten(column.title, "test" in column ? 22 : 40), () => change({
      descending: state.sort === idOf(column) && !state.descending ? "yes" : "", sort: idOf(column),
    }), { title: column.title, tabindex: place ? -1 : 0 })));
  const head = byId("matrix").tHead;
  head.replaceChildren(html("tr", {}, cells));
  byId("scroller").style.scrollPaddingTop = `${head.offsetHeight + 4}px`;
}

function chosenRows() {
  const text = searchable(state.search);
  const rows = (currentProblem()?.rows ?? students).filter((row) =>
    searchable(row.label).includes(text)
    && (!state.verdict || (row.rows ?? [row]).some(({ verdict }) => verdict === state.verdict))
    && (!state.bin || String(binOf(row.student ?? row)) === state.bin));
  const column = allColumns().find((each) => idOf(each) === state.sort);
  if (!column) return rows;
  const collator = new Intl.Collator(undefined, { numeric: true });
  const order = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  const keys = new Map(rows.map((row) => [row, column.key(row)]));
  return rows.sort((a, b) => order(keys.get(a), keys.get(b)) * (state.descending ? -1 : 1));
}

const markCells = data.verdicts.map(([name, meaning]) => html("td", { class: `mark ${name}`, title: meaning }, symbol(name)));

function testCells(row) {
  if (!row.problem) return [];
  if (!row.marks) {
    return html("td", { class: "faint", colspan: Math.max(1, row.problem.tests.length) }, shorten(row.message.replace(/\s+/g, " "), 90));
  }
  return [...row.marks].map((code, test) => {
    const cell = markCells[code].cloneNode(true);
    cell.classList.toggle("left-out", isLeftOut(row, test));
    return cell;
  });
}

function drawRows() {
  const columns = mainColumns(), rows = chosenRows();
  shownRows = rows.slice(0, room);
  byId("matrix").tBodies[0].replaceChildren(...shownRows.map((row) => html("tr", {},
    html("th", { scope: "row" }, html("button", {}, row.label)),
    columns.slice(1).map(({ key, cell, figure: isFigure }) =>
      html("td", { class: isFigure ? "figure" : "" }, cell ? cell(row) : row.marks && String(key(row)))),
    testCells(row))));
  allColumns().forEach((column, place) => byId("matrix").tHead.rows[0].cells[place].setAttribute("aria-sort",
    idOf(column) !== state.sort ? "none" : state.descending ? "descending" : "ascending"));
  byId("count").textContent = `${shownRows.length} of ${(currentProblem()?.rows ?? students).length} shown`;
  byId("more").hidden = shownRows.length === rows.length;
  byId("unfilter").hidden = !(state.bin || state.verdict || state.search);
}

function draw() {
  const problem = currentProblem(), rows = problem?.rows ?? data.problems.flatMap((each) => each.rows);
  for (const tab of byId("problems").children) tab.setAttribute("aria-pressed", tab.value === (problem?.id ?? ""));
  const chooseBin = (bin) => change({ bin: String(bin ?? "") }, draw);
  byId("charts").replaceChildren(...[
    data.isClass ? spreadChart(state.bin ? Number(state.bin) : null, chooseBin) : solutionsChart(problem),
    problem && data.isClass && hardestChart(problem),
    problem && timeChart(problem),
  ].filter(Boolean));
  const present = new Set([...rows.map((row) => row.verdict), state.verdict].filter(Boolean));
  byId("verdict").replaceChildren(html("option", { value: "" }, "All verdicts"), ...[...present].sort().map((name) => html("option", {}, name)));
  for (const id of ["search", "verdict"]) byId(id).value = state[id];
  const used = new Set(problem ? rows.flatMap((row) => [...new Set(row.marks)]) : []);
  const hasGaps = problem && rows.some((row) => [...row.marks].some((_, test) => isLeftOut(row, test)));
  byId("legend").replaceChildren(...[...used].sort().flatMap((code) =>
    [html("span", { class: `badge ${nameOf(code)}` }, symbol(nameOf(code))), ` ${data.verdicts[code][1]}`]),
  hasGaps ? "; dotted: details left out" : "", problem ? "" : "* late or adjusted");
  drawHead();
  drawRows();
}

function summary() {
  if (data.isClass) {
    const graded = students.map(({ total }) => total).filter((total) => total !== null);
    const mean = graded.reduce((a, b) => a + b, 0) / Math.max(1, graded.length);
    const missing = students.length - graded.length;
    return `${students.length} students, mean total ${outOf(mean, worth)}${missing ? `, ${missing} not fully graded` : ""}`;
  }
  const rows = data.problems.flatMap((problem) => problem.rows);
  return `${rows.filter((row) => row.ok).length} of ${rows.length} solutions as expected`;
}

byId("summary").textContent = summary();
byId("problems").append(...[...(data.isClass ? [""] : []), ...data.problems.map(({ id }) => id)]
  .map((id) => button(id || "All problems", () => change({ view: id }, draw), { value: id })));
for (const id of ["search", "verdict"]) byId(id).addEventListener("input", () => change({ [id]: byId(id).value }));
byId("unfilter").addEventListener("click", () => change({ bin: "", verdict: "", search: "" }, draw));
byId("skip").addEventListener("click", () => document.querySelector("tbody button")?.focus());
byId("more").addEventListener("click", () => {
  room *= 3;
  drawRows();
});
byId("matrix").tHead.addEventListener("keydown", ({ key, target }) => {
  const side = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" }[key];
  target.closest("th")[side]?.firstElementChild.focus();
});
byId("matrix").tBodies[0].addEventListener("click", ({ target }) => {
  const cell = target.closest("td, th");
  if (!cell) return;
  const row = shownRows[cell.parentElement.sectionRowIndex];
  if (cell.classList.contains("mark")) showTest(row, cell.cellIndex - mainColumns().length);
  else (row.rows ? showStudent : showRow)(row);
});
draw();
