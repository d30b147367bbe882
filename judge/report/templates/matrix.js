// The table: its columns, its filters and its order.
//
// In the view of one problem, an "entry" of the table is one of that problem's rows. In the view of
// a whole class, it is a student. A column has a `title`, a `key` function that gives the value to
// sort entries by, and perhaps a `cell` function, if it shows something other than that value.

const FIRST_PAGE_SIZE = 60;
const UNGRADED_SORT_KEY = -1;
const NOT_RUN_CODE = 99;

// What the reader has chosen. It is kept in the address, so that it outlasts a reload, and so every
// value is a string. `view` is a problem's id, or "" for the whole class.
const state = {
  view: data.isClass ? "" : data.problems[0].id,
  sort: "",
  sortedIn: "", // the view in which the column was chosen
  descending: "",
  search: "",
  verdict: "",
  bin: "",
  ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
};
let pageSize = FIRST_PAGE_SIZE;
let shownEntries = [];

function updateState(changes) {
  Object.assign(state, changes);
  history.replaceState(null, "", `#${new URLSearchParams(state)}`);
}

// Returns the problem that is being viewed, or null in the view of a whole class.
function currentProblem() {
  const problem = data.problems.find(({ id }) => id === state.view);
  if (problem) return problem;
  return data.isClass ? null : data.problems[0];
}

const allEntries = () => currentProblem()?.rows ?? students;
const isStudent = (entry) => "rows" in entry;
const scoreText = (score) => (score === null ? "?" : rounded(score));

const nameColumn = { title: data.isClass ? "student" : "solution", key: (entry) => entry.label };

function classColumns() {
  const total = {
    title: `total of ${rounded(fullMarks)}`,
    id: "score", // as in a problem's view, so that the order outlasts a change of view
    key: (student) => student.total ?? UNGRADED_SORT_KEY,
    cell: (student) => scoreText(student.total),
    isFigure: true,
  };
  const marks = data.problems.map((problem, position) => ({
    title: `${problem.title} (${rounded(problem.rows[0].max)})`,
    key: (student) => student.rows[position].score ?? UNGRADED_SORT_KEY,
    cell: (student) => markCell(student.rows[position]),
  }));
  const doubts = {
    title: "look at",
    key: (student) => student.doubts.length,
    cell: (student) => shorten(student.doubts.join("; "), 80),
  };
  return [nameColumn, total, ...marks, doubts];
}

function markCell(row) {
  const footnote = row.notes.length > 0 ? " *" : "";
  return [badge(row.verdict), ` ${scoreText(row.score)}`, footnote];
}

function problemColumns() {
  const verdict = { title: "verdict", key: (row) => row.verdict, cell: (row) => badge(row.verdict) };
  const expected = {
    title: "expected",
    key: (row) => Number(row.ok),
    cell: (row) => (row.ok ? `✓ ${row.expected}` : badge("WA", `✗ ${row.expected}`)),
  };
  const score = {
    title: "score",
    key: (row) => row.score ?? UNGRADED_SORT_KEY,
    cell: (row) => scoreText(row.score),
    isFigure: true,
  };
  const passed = { title: "passed", key: passedCount, isFigure: true };
  const time = { title: "ms", key: slowestMs, isFigure: true };
  if (data.isClass) return [nameColumn, verdict, score, passed, time];
  return [nameColumn, verdict, expected, score, passed, time];
}

function testColumns(problem) {
  const tests = problem?.tests ?? [];
  return tests.map((name, test) => ({
    title: name,
    id: `test ${name}`,
    isTest: true,
    key: (row) => -(row.marks[test] ?? NOT_RUN_CODE), // AC has the code 0, and so comes last
  }));
}

const summaryColumns = (problem = currentProblem()) => (problem ? problemColumns() : classColumns());
const allColumns = (problem = currentProblem()) => [...summaryColumns(problem), ...testColumns(problem)];
const idOf = (column) => column.id ?? column.title;

function filteredEntries() {
  const wantedName = searchable(state.search);
  return allEntries().filter((entry) => {
    const rows = isStudent(entry) ? entry.rows : [entry];
    if (state.verdict && !rows.some((row) => row.verdict === state.verdict)) return false;
    if (state.bin && String(binOf(entry.student ?? entry)) !== state.bin) return false;
    return searchable(entry.label).includes(wantedName);
  });
}

// Returns the function that gives an entry's value to sort by, if any. In a view that lacks the
// chosen column, the students keep the order that it gave them.
function sortKey() {
  const isChosen = (column) => idOf(column) === state.sort;
  const own = allColumns().find(isChosen);
  if (own || !data.isClass) return own?.key;
  const position = data.problems.findIndex(({ id }) => id === state.sortedIn);
  const column = allColumns(data.problems[position] ?? null).find(isChosen);
  if (!column) return undefined;
  return (entry) => {
    const student = entry.student ?? entry;
    return column.key(student.rows[position] ?? student);
  };
}

function sorted(entries) {
  const key = sortKey();
  if (!key) return entries;
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  const direction = state.descending ? -1 : 1;
  const keys = new Map(entries.map((entry) => [entry, key(entry)]));
  return entries.sort((a, b) => direction * compare(keys.get(a), keys.get(b)));
}

// Returns "ascending", "descending" or "none", which are the values of aria-sort.
function sortOrderOf(column) {
  if (idOf(column) !== state.sort) return "none";
  return state.descending ? "descending" : "ascending";
}

function sortBy(column) {
  const descending = sortOrderOf(column) === "ascending" ? "yes" : "";
  updateState({ sort: idOf(column), sortedIn: state.view, descending });
  drawBody();
}

function headingCell(column, position) {
  const text = shorten(column.title, column.isTest ? 22 : 40);
  // The whole heading is one stop for Tab. The arrow keys move within it.
  const tabindex = position === 0 ? 0 : -1;
  const sorter = button(text, () => sortBy(column), { title: column.title, tabindex });
  return html("th", { scope: "col", class: column.isTest ? "test" : "" }, sorter);
}

function drawHead() {
  const head = byId("matrix").tHead;
  head.replaceChildren(html("tr", {}, allColumns().map(headingCell)));
  // The heading stays in view, so a row that gets the focus must be scrolled clear of it.
  byId("scroller").style.scrollPaddingTop = `${head.offsetHeight + 4}px`;
}

// A cell for each verdict's code. Copying one is faster than making it, and there are thousands.
const verdictCells = data.verdicts.map(([name, meaning]) =>
  html("td", { class: `mark ${name}`, title: meaning }, symbol(name)),
);

// Returns a cell for each test or, if none was run, one wide cell with the reason.
function testCells(row) {
  if (!hasRun(row)) {
    const lines = row.message.split("\n");
    const reason = shorten(lines.find((line) => /error/i.test(line)) ?? lines[0], 300);
    return [html("td", { class: "faint reason", colspan: Math.max(1, row.problem.tests.length) }, reason)];
  }
  return [...row.marks].map((code, test) => {
    const cell = verdictCells[code].cloneNode(true);
    cell.classList.toggle("left-out", isLeftOut(row, test));
    return cell;
  });
}

function summaryCell(entry, column) {
  const attributes = { class: column.isFigure ? "figure" : "" };
  if (column.cell) return html("td", attributes, column.cell(entry));
  return html("td", attributes, hasRun(entry) ? String(column.key(entry)) : "");
}

function tableRow(entry, columns) {
  const name = html("th", { scope: "row" }, html("button", {}, entry.label));
  const cells = columns.map((column) => summaryCell(entry, column));
  return html("tr", {}, name, cells, isStudent(entry) ? [] : testCells(entry));
}

// Draws the entries that pass the filters, and updates the controls that depend on them.
function drawBody() {
  const matrix = byId("matrix");
  const entries = sorted(filteredEntries());
  const columns = summaryColumns().filter((column) => column !== nameColumn);
  shownEntries = entries.slice(0, pageSize);
  matrix.tBodies[0].replaceChildren(...shownEntries.map((entry) => tableRow(entry, columns)));

  const headings = matrix.tHead.rows[0].cells;
  for (const [position, column] of allColumns().entries()) {
    headings[position].setAttribute("aria-sort", sortOrderOf(column));
  }
  byId("count").textContent = `${shownEntries.length} of ${allEntries().length} shown`;
  byId("more").hidden = shownEntries.length === entries.length;
  byId("unfilter").hidden = !(state.bin || state.verdict || state.search);
}

function showMoreEntries() {
  pageSize *= 3;
  drawBody();
}

function moveFocusInHead({ key, target }) {
  const heading = target.closest("th");
  if (key === "ArrowLeft") heading.previousElementSibling?.firstElementChild.focus();
  if (key === "ArrowRight") heading.nextElementSibling?.firstElementChild.focus();
}

function openClickedCell({ target }) {
  const cell = target.closest("td, th");
  if (!cell) return;
  // A dialog gives the focus back to whatever had it, and a click on a plain cell focuses nothing.
  cell.parentElement.querySelector("button").focus({ preventScroll: true });
  const entry = shownEntries[cell.parentElement.sectionRowIndex];
  if (cell.classList.contains("mark")) {
    showTest(entry, cell.cellIndex - summaryColumns().length);
  } else if (isStudent(entry)) {
    showStudent(entry);
  } else {
    showRow(entry);
  }
}
