// Puts the page together: the summary, the tabs, the filters, the legend, the table and the charts.

function summary() {
  if (!data.isClass) {
    const asExpected = allRows.filter((row) => row.ok).length;
    return `${asExpected} of ${allRows.length} solutions as expected`;
  }
  const totals = students.map(({ total }) => total).filter((total) => total !== null);
  const mean = sum(totals) / Math.max(1, totals.length);
  const text = `${students.length} students, mean total ${outOf(mean, fullMarks)}`;
  const ungraded = students.length - totals.length;
  return ungraded > 0 ? `${text}, ${ungraded} not fully graded` : text;
}

// Changes what the reader has chosen, and draws the whole page again.
function choose(changes) {
  updateState(changes);
  draw();
}

function tabs() {
  const tab = (text, view) => button(text, () => choose({ view }), { value: view });
  const problemTabs = data.problems.map(({ id }) => tab(id, id));
  return data.isClass ? [tab("All problems", ""), ...problemTabs] : problemTabs;
}

// In this function and the next ones, `problem` is null in the view of a whole class.
function charts(problem) {
  if (!data.isClass) return [solutionsChart(problem), timeChart(problem)];
  const chosenBin = state.bin ? Number(state.bin) : null;
  const spread = spreadChart(chosenBin, (bin) => choose({ bin: String(bin ?? "") }));
  if (!problem) return [spread];
  return [spread, hardestChart(problem), timeChart(problem)];
}

function drawFilters(problem) {
  const rows = problem?.rows ?? allRows;
  const verdicts = new Set(rows.map((row) => row.verdict));
  verdicts.add(state.verdict); // it stays on offer in a view where nobody has it
  verdicts.delete("");
  const options = [...verdicts].sort().map((verdict) => html("option", {}, verdict));
  byId("verdict").replaceChildren(html("option", { value: "" }, "All verdicts"), ...options);
  byId("verdict").value = state.verdict;
  byId("search").value = state.search;
}

// Returns the explanations of the symbols that the table uses.
function legend(problem) {
  if (!problem) return ["* late or adjusted"];
  const codes = new Set(problem.rows.flatMap((row) => [...new Set(row.marks)]));
  const nodes = [...codes].sort().flatMap((code) => {
    const verdict = verdictName(code);
    return [badge(verdict, symbol(verdict)), ` ${verdictMeaning(code)}`];
  });
  const lacksDetails = (row) => [...row.marks].some((_, test) => isLeftOut(row, test));
  if (problem.rows.some(lacksDetails)) nodes.push("; dotted: details left out");
  return nodes;
}

function draw() {
  const problem = currentProblem();
  for (const tab of byId("problems").children) {
    tab.setAttribute("aria-pressed", tab.value === (problem?.id ?? ""));
  }
  byId("charts").replaceChildren(...charts(problem));
  drawFilters(problem);
  byId("legend").replaceChildren(...legend(problem));
  drawHead();
  drawBody();
}

function addListeners() {
  for (const filter of ["search", "verdict"]) {
    byId(filter).addEventListener("input", () => {
      updateState({ [filter]: byId(filter).value });
      drawBody();
    });
  }
  byId("unfilter").addEventListener("click", () => choose({ bin: "", verdict: "", search: "" }));
  byId("skip").addEventListener("click", () => document.querySelector("tbody button")?.focus());
  byId("more").addEventListener("click", showMoreEntries);
  byId("matrix").tHead.addEventListener("keydown", moveFocusInHead);
  byId("matrix").tBodies[0].addEventListener("click", openClickedCell);
}

byId("summary").textContent = summary();
byId("problems").append(...tabs());
addListeners();
draw();
