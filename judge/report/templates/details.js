function section({ title, text, lines, more }) {
  const body = text ?? lines.flatMap(([number, before, at, after]) =>
    [html("span", { class: "number" }, String(number)), before, at && html("mark", {}, at), after, "\n"]);
  return [html("h3", {}, title),
    html("pre", { class: title === "Expected" ? "right" : "" }, body.length ? body : "(empty)", more ? "…" : "")];
}

function openDialog(title, ...content) {
  const dialog = byId("detail");
  dialog.lastElementChild.replaceChildren(html("h2", {}, title), ...content.flat(2));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

const isLeftOut = (row, test) => failed(row.marks[test]) && (row.details[test] ?? []).length < 2;

function showTest(row, test) {
  const [name, meaning] = data.verdicts[row.marks[test]];
  const [message, ...sections] = (row.details[test] ?? []).map((index) => data.shared[index]);
  openDialog(`${row.label} on ${row.problem.tests[test]}`,
    html("p", {}, badge(name), ` ${meaning}`, name === "SKIP" ? "" : `, ${row.ms[test]} ms, ${row.mib[test]} MiB`),
    message ? html("pre", {}, message) : [],
    sections.flatMap(section),
    isLeftOut(row, test) ? html("p", { class: "faint" }, "Its input and output are left out, to keep this page small.") : []);
}

function aboutRow(row) {
  const { tests } = row.problem, slowest = row.ms.indexOf(most(row.ms));
  const failures = [...row.marks].flatMap((code, test) => failed(code)
    ? [html("li", {}, button(tests[test], () => showTest(row, test)), badge(nameOf(code)))] : []);
  return [
    html("p", {}, badge(row.verdict), ` ${outOf(row.score, row.max)}; ${row.file} `, html("span", { class: "faint" }, row.language)),
    (row.notes ?? []).map((note) => html("p", {}, note)),
    row.message ? html("pre", {}, row.message) : [],
    row.marks ? html("p", { class: "faint" }, `Slowest test: ${tests[slowest]}, ${row.ms[slowest]} ms`) : [],
    row.subtasks.map(([name, verdict, score, full]) => html("p", {}, badge(verdict), ` ${name}: ${outOf(score, full)}`)),
    html("ul", {}, failures),
    (row.sources ?? []).flatMap((index) => section(data.shared[index])),
  ].flat();
}

const showRow = (row) => openDialog(row.label, aboutRow(row));

function showStudent({ label: name, rows, total, doubts }) {
  openDialog(`${name}: ${outOf(total, worth)}`,
    doubts.map((doubt) => html("p", {}, `⚠ ${doubt}`)),
    rows.map((row) => [html("h2", { class: "part" }, row.problem.title), ...aboutRow(row)]));
}
