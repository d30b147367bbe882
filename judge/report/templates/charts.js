// The charts under the matrix. Each is an SVG of 420 by 170 units, with y growing downwards.

const CHART_HEIGHT = 170;

function chart(title, ...shapes) {
  const attributes = { viewBox: `0 0 420 ${CHART_HEIGHT}`, role: "img", "aria-label": title };
  return html("section", { class: "card" }, html("h2", {}, title), svg("svg", attributes, ...shapes));
}

const label = (x, y, text, anchor = "middle") => svg("text", { x, y, "text-anchor": anchor }, text);

// SVG paths for a small cross and a small circle around a point.
const crossAt = (x, y) => `M${x} ${y}m-2.5-2.5l5 5m0-5l-5 5`;
const circleAt = (x, y) => `M${x} ${y}m-1.5 0a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0`;

// The time of a row's slowest test, as a share of its limit.
const slowestShare = (row) => slowestMs(row) / row.limit;

// A point for each run: the tests go from left to right, and the share of the limit upwards.
function timeChart({ rows, tests }) {
  const plot = { left: 45, width: 365, bottom: 150, height: 140 };
  const judged = rows.filter(hasRun);
  const lowest = 0.001;
  const highest = Math.max(1.2, maximum(judged.map(slowestShare)));
  const xOf = (test) => plot.left + (plot.width * (test + 0.5)) / tests.length;
  // The scale is logarithmic, since most runs take a small part of the limit.
  function yOf(share) {
    const fraction = Math.log(Math.max(share, lowest) / lowest) / Math.log(highest / lowest);
    return plot.bottom - plot.height * fraction;
  }

  // Runs that fall on the same spot are drawn once, which keeps a large class quick.
  const passes = new Set();
  const failures = new Set();
  for (const row of judged) {
    for (const [test, code] of [...row.marks].entries()) {
      const x = Math.round(xOf(test));
      const y = Math.round(yOf(row.ms[test] / row.limit));
      if (isPass(code)) passes.add(circleAt(x, y));
      if (isFailure(code)) failures.add(crossAt(x, y));
    }
  }

  function gridLine(share, text, kind) {
    const y = yOf(share);
    return [svg("line", { x1: 42, x2: 415, y1: y, y2: y, class: kind }), label(38, y + 4, text, "end")];
  }
  return chart(
    "Time against the limit",
    gridLine(0.001, "0.1%", "rule"),
    gridLine(0.01, "1%", "rule"),
    gridLine(0.1, "10%", "rule"),
    gridLine(1, "limit", "limit"),
    svg("path", { class: "pass", d: [...passes].join("") }),
    svg("path", { class: "fail", d: [...failures].join("") }),
    label(228, 168, `○ passed, × failed; ${describeSlowestTest(judged, tests)}`),
  );
}

function describeSlowestTest(rows, tests) {
  const msByTest = tests.map((_, test) => maximum(rows.map((row) => row.ms[test])));
  const ms = maximum(msByTest);
  const name = tests[msByTest.indexOf(ms)] ?? "none";
  return `slowest test: ${shorten(name, 30)}, ${ms} ms`;
}

// A bar for each of the slowest solutions, with lines at the limit and at any recommended limit.
function solutionsChart({ rows, recommended }) {
  const title = "Slowest solutions against the limit";
  const plot = { left: 135, width: 235, top: 15, rowHeight: 16, maxBars: 9 };
  const judged = rows.filter(hasRun);
  if (judged.length === 0) return chart(title);

  const shown = judged.sort((a, b) => slowestShare(b) - slowestShare(a)).slice(0, plot.maxBars);
  const limitMs = Math.min(...judged.map((row) => row.limit));
  const recommendedShare = (1000 * (recommended ?? 0)) / limitMs;
  const highest = Math.max(1.6, recommendedShare, slowestShare(shown[0]));
  const xOf = (share) => plot.left + (plot.width * share) / highest;

  function bar(row, position) {
    const y = plot.top + position * plot.rowHeight;
    const end = xOf(slowestShare(row));
    const kind = row.verdict === "AC" ? "bar" : "bar failed";
    return [
      label(plot.left - 5, y + 10, shorten(row.label, 22), "end"),
      svg("rect", { class: kind, x: plot.left, y, width: end - plot.left + 1, height: 12 }),
      label(end + 5, y + 10, `${slowestMs(row)} ms`, "start"),
    ];
  }
  function verticalLine(share, text, kind, labelY) {
    const x = xOf(share);
    return [svg("line", { x1: x, x2: x, y1: 12, y2: 158, class: kind }), label(x, labelY, text)];
  }

  const shapes = [shown.flatMap(bar), verticalLine(1, `limit, ${limitMs / 1000} s`, "limit", 168)];
  if (recommended) {
    shapes.push(verticalLine(recommendedShare, `recommended, ${recommended} s`, "advised", 9));
  }
  return chart(title, ...shapes);
}

// A histogram of the students' totals. A click on a bar calls `choose` with its bin, or with null
// if that is the chosen bin already.
function spreadChart(chosenBin, choose) {
  const counts = Array(FULL_MARKS_BIN + 1).fill(0);
  for (const student of students) {
    const bin = binOf(student);
    if (bin !== null) counts[bin] += 1;
  }
  const tallest = Math.max(1, maximum(counts));
  const bars = counts.map((count, bin) => {
    const bar = spreadBar(bin, count, tallest);
    if (count > 0) {
      const isChosen = bin === chosenBin;
      const name = `${count} with ${binLabel(bin)}`;
      makeToggle(bar, name, isChosen, () => choose(isChosen ? null : bin));
    }
    return bar;
  });
  const card = chart("Spread of total marks", bars);
  card.querySelector("svg").setAttribute("role", "group"); // an "img" would hide its buttons
  return card;
}

function binLabel(bin) {
  const lowest = rounded((fullMarks * bin) / FULL_MARKS_BIN);
  return bin === FULL_MARKS_BIN ? lowest : `${lowest}+`;
}

function spreadBar(bin, count, tallest) {
  const plot = { left: 8, step: 37, barWidth: 33, bottom: 150, height: 130 };
  const x = plot.left + bin * plot.step;
  const middle = x + 16;
  const height = (plot.height * count) / tallest;
  const y = plot.bottom - height;
  return svg(
    "g",
    {},
    // This invisible column takes the clicks, so that a low bar is easy to hit.
    svg("rect", { class: "reach", x, y: 0, width: plot.barWidth, height: CHART_HEIGHT }),
    svg("rect", { class: "bar", x, y, width: plot.barWidth, height, rx: 2 }),
    label(middle, y - 4, count > 0 ? String(count) : ""),
    label(middle, plot.bottom + 15, binLabel(bin)),
  );
}

// Makes a shape act as a toggle button, for the mouse, the keyboard and screen readers.
function makeToggle(shape, name, isPressed, toggle) {
  fill(shape, { role: "button", tabindex: 0, "aria-label": name, "aria-pressed": isPressed }, []);
  shape.addEventListener("click", toggle);
  shape.addEventListener("keydown", ({ key }) => {
    if (key === "Enter" || key === " ") toggle();
  });
}

// A bar for each of the tests that the largest share of the class failed.
function hardestChart({ rows, tests }) {
  const title = "Hardest tests";
  const plot = { left: 172, width: 170, top: 7, rowHeight: 23, maxBars: 7 };
  const hardest = tests
    .map((name, test) => ({ name, share: shareThatFailed(rows, test) }))
    .filter(({ share }) => share > 0)
    .sort((a, b) => b.share - a.share)
    .slice(0, plot.maxBars);
  if (hardest.length === 0) return chart(title, label(210, 85, "nobody failed a test"));

  function bar({ name, share }, position) {
    const y = plot.top + position * plot.rowHeight;
    const width = plot.width * share;
    return [
      label(plot.left - 7, y + 12, shorten(name, 28), "end"),
      svg("rect", { class: "bar", x: plot.left, y, width, height: 16, rx: 2 }),
      label(plot.left + width + 5, y + 12, `${Math.round(100 * share)}% failed`, "start"),
    ];
  }
  return chart(title, hardest.flatMap(bar));
}

// Of the programs that ran a test, returns the share that failed it.
function shareThatFailed(rows, test) {
  const codes = rows.map((row) => row.marks[test]).filter((code) => code !== undefined && !isSkip(code));
  return codes.filter(isFailure).length / Math.max(1, codes.length);
}
