// The dialog that shows one test, one program or one student in full.

function openDialog(title, content) {
  const dialog = byId("detail");
  dialog.lastElementChild.replaceChildren(html("h2", {}, title), ...content);
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("button").focus(); // the button that had the focus may just have gone
  dialog.scrollTop = 0;
}

const faintParagraph = (text) => html("p", { class: "faint" }, text);

// Returns the nodes of a numbered line, with the first difference highlighted if it is there.
function numberedLine([number, before, difference, after]) {
  const nodes = [html("span", { class: "number" }, String(number)), before];
  if (difference) nodes.push(html("mark", {}, difference));
  return [...nodes, after, "\n"];
}

// Returns the heading and the body of a section, which has a plain text, a source or numbered lines.
function section({ title, text, source, lines, more }) {
  const sourceLines = source?.replace(/\n$/, "").split("\n").map((line, index) => [index + 1, line, "", ""]);
  const body = text ?? (sourceLines ?? lines).flatMap(numberedLine);
  const block = html("pre", { class: title === "Expected" ? "right" : "" });
  fill(block, {}, [body.length > 0 ? body : "(empty)"]);
  if (more) block.append("…");
  return [html("h3", {}, title), block];
}

// Returns the sections of a test, with the expected and the actual output side by side.
function testSections(sections) {
  const isOutput = ({ title }) => title === "Expected" || title === "Output";
  const outputs = sections.filter(isOutput).map((each) => html("div", {}, section(each)));
  const others = sections.filter((each) => !isOutput(each)).flatMap(section);
  return [html("div", { class: "pair" }, outputs), ...others];
}

// Scrolls each text of the dialog to its first difference.
function revealDifferences() {
  for (const mark of byId("detail").querySelectorAll("pre mark")) {
    const block = mark.closest("pre");
    block.scrollTop = mark.offsetTop - block.clientHeight / 2;
  }
}

function showTest(row, test) {
  const code = row.marks[test];
  const headline = html("p", {}, badge(verdictName(code)), ` ${verdictMeaning(code)}`);
  if (!isSkip(code)) headline.append(`, ${row.ms[test]} ms, ${row.mib[test]} MiB`);

  const back = () => (row.student ? showStudent(row.student) : showRow(row));
  const content = [html("p", {}, button(`Back to ${row.label}`, back)), headline];
  const [message, ...sections] = (row.details[test] ?? []).map((index) => data.shared[index]);
  if (message) content.push(html("pre", {}, message));
  content.push(...testSections(sections));
  if (isLeftOut(row, test)) {
    content.push(faintParagraph("Its input and output are left out, to keep this page small."));
  }
  openDialog(`${row.label} on ${row.problem.tests[test]}`, content);
  revealDifferences();
}

// Returns a list of a program's failed tests, each of which opens its details.
function failedTestsList(row) {
  const list = html("ul", {});
  for (const [test, code] of [...row.marks].entries()) {
    if (!isFailure(code)) continue;
    const opener = button(row.problem.tests[test], () => showTest(row, test));
    list.append(html("li", {}, opener, badge(verdictName(code))));
  }
  return list;
}

// Returns the elements that describe one program. Only a student's has notes and sources.
function describeRow(row) {
  const language = html("span", { class: "faint" }, row.language);
  const content = [html("p", {}, badge(row.verdict), ` ${outOf(row.score, row.max)}; ${row.file} `, language)];
  for (const note of row.notes ?? []) content.push(html("p", {}, note));
  if (row.message) content.push(html("pre", {}, row.message));
  if (hasRun(row)) {
    const ms = slowestMs(row);
    content.push(faintParagraph(`Slowest test: ${row.problem.tests[row.ms.indexOf(ms)]}, ${ms} ms`));
  }
  for (const [name, verdict, score, maxScore] of row.subtasks) {
    content.push(html("p", {}, badge(verdict), ` ${name}: ${outOf(score, maxScore)}`));
  }
  content.push(failedTestsList(row));
  for (const index of row.sources ?? []) content.push(...section(data.shared[index]));
  return content;
}

function showRow(row) {
  openDialog(row.label, describeRow(row));
}

function showStudent(student) {
  const content = student.doubts.map((doubt) => html("p", {}, `⚠ ${doubt}`));
  for (const row of student.rows) {
    content.push(html("h2", { class: "part" }, row.problem.title), ...describeRow(row));
  }
  openDialog(`${student.label}: ${outOf(student.total, fullMarks)}`, content);
}
