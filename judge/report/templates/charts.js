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
  const slowest = tests.map((_, test) => most(ran.map((row) => row.ms[test])));
  const named = `slowest test: ${shorten(tests[slowest.indexOf(most(slowest))] ?? "none", 30)}, ${most(slowest)} ms`;
  return chart("Time against the limit", rules, paths, label(228, 168, `○ passed, × failed; ${named}`));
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

function spreadChart(chosen, choose) {
  const bins = Array(11).fill(0);
  for (const bin of students.map(binOf)) if (bin !== null) bins[bin]++;
  const card = chart("Spread of total marks", bins.flatMap((count, bin) => {
    const height = (130 * count) / Math.max(1, most(bins)), x = 8 + bin * 37;
    const from = rounded((worth * bin) / 10) + (bin < 10 ? "+" : "");
    const bar = svg("g", count ? { role: "button", tabindex: 0, "aria-label": `${count} with ${from}`, "aria-pressed": bin === chosen } : {},
      svg("rect", { class: "reach", x, y: 0, width: 33, height: 170 }),
      svg("rect", { class: "bar", x, y: 150 - height, width: 33, height, rx: 2 }),
      label(x + 16, 146 - height, count ? String(count) : ""),
      label(x + 16, 165, from));
    const toggle = () => count && choose(bin === chosen ? null : bin);
    bar.addEventListener("click", toggle);
    bar.addEventListener("keydown", ({ key }) => ["Enter", " "].includes(key) && toggle());
    return bar;
  }));
  card.querySelector("svg").setAttribute("role", "group");
  return card;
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
