"use strict";
// The report's data, as report/html.py embeds it, and the figures that follow from it.
//
// data.isClass   whether the rows are students, and not solutions
// data.verdicts  [name, meaning] pairs; the "code" of a verdict is its index here
// data.shared    messages and sections of text, each stored once and referred to by its index
// data.doubts    for each student, the things that the teacher should look at
// data.problems  each has an id, a title, its tests' names, a recommended time limit, and rows
//
// A row is one program on one problem. Its `marks` is a string with a verdict's code for each test,
// and is empty if no test was run. `ms` and `mib` have a figure for each test, and `limit` is the
// time limit in ms. `details` maps the index of a test to indices into data.shared: first that of
// its message, then those of its sections.
const data = JSON.parse(document.getElementById("data").textContent);

// The spread of marks has a bin for each tenth of the points, and one more for full marks.
const FULL_MARKS_BIN = 10;

const sum = (values) => values.reduce((total, value) => total + value, 0);
// Math.max(...values) would overflow the stack on a long list.
const maximum = (values) => values.reduce((largest, value) => Math.max(largest, value), 0);

const verdictName = (code) => data.verdicts[code][0];
const verdictMeaning = (code) => data.verdicts[code][1];
const codeOf = (verdict) => data.verdicts.findIndex(([name]) => name === verdict);
const AC = codeOf("AC");
const SKIP = codeOf("SKIP");
const isPass = (code) => Number(code) === AC;
const isSkip = (code) => Number(code) === SKIP;
const isFailure = (code) => !isPass(code) && !isSkip(code);

const hasRun = (row) => row.marks !== "";
const passedCount = (row) => [...row.marks].filter(isPass).length;
const slowestMs = (row) => maximum(row.ms);

// Says whether a failed test's input and output were dropped to keep the page small.
function isLeftOut(row, test) {
  const hasSections = (row.details[test] ?? []).length > 1;
  return isFailure(row.marks[test]) && !hasSections;
}

// In a class, every problem has the same students in the same order. A student's total is null if
// any of their problems is not graded.
const students = data.doubts.map((doubts, position) => {
  const rows = data.problems.map((problem) => problem.rows[position]);
  const scores = rows.map((row) => row.score);
  const total = scores.includes(null) ? null : sum(scores);
  return { label: rows[0].label, rows, total, doubts };
});
const fullMarks = sum(data.problems.map((problem) => problem.rows[0].max));
const allRows = data.problems.flatMap((problem) => problem.rows);

// Returns the bin of the spread of marks that a student falls in, or null if they have no total.
function binOf({ total }) {
  if (total === null) return null;
  const tenths = (FULL_MARKS_BIN * total) / (fullMarks || 1);
  const roundingError = 1e-9;
  return Math.min(FULL_MARKS_BIN, Math.floor(tenths + roundingError));
}

// Each row is linked back to its problem and, in a class, to its student.
for (const problem of data.problems) {
  for (const row of problem.rows) row.problem = problem;
}
for (const student of students) {
  for (const row of student.rows) row.student = student;
}
