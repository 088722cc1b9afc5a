// The heading, the counts and every section but the graph.

function heading() {
  document.title = byId("title").textContent = word("title", data.user_name);
  const when = data.generated.slice(0, 16).replace("T", " ");
  byId("subtitle").textContent = word("subtitle", data.ai_name, when, data.version);
  for (const node of document.querySelectorAll("[data-word]")) node.textContent = word(node.dataset.word);
  for (const { id } of document.querySelectorAll("section")) {
    byId("sections").append(Object.assign(el("a", word(id)), { href: `#${id}` }));
  }
  for (const [name, count] of Object.entries(data.counts)) {
    byId("counts").append(el("li", el("b", count.toLocaleString("en")), el("span.quiet", word(name))));
  }
  byId("theme").addEventListener("click", () => {
    const page = document.documentElement.dataset;
    const dark = page.theme ? page.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    page.theme = dark ? "light" : "dark";
    dispatchEvent(new Event("resize"));
  });
}

function agentRow(agent) {
  const share = Math.round((100 * agent.size) / agent.budget);
  const state = agent.connected ? el("span.tag.good", word("connected")) : el("span.tag", word("notConnected"));
  const bar = agent.sources.map((source, at) =>
    source.size ? coloured(el("span"), at, { width: `${(100 * source.size) / agent.budget}%` }) : null,
  );
  const sources = agent.sources.map((source, at) =>
    el(
      "li.spread",
      el("span", dot(at), source.path, source.remark && el("span.quiet", ` · ${source.remark}`)),
      el("span.quiet", source.size.toLocaleString("en")),
    ),
  );
  const figures = el("span.quiet", word("budget", agent.size, agent.budget, share));
  const top = el("div.spread", el("span", `${agent.title} `, state), figures);
  return el("details", el("summary", top, el("div.bar", bar)), el("ul", sources));
}

function candidateRow(candidate) {
  return [
    el("div.spread", el("span", candidate.text), el("span.tag.warn", word("seen", candidate.count))),
    el("code", `knight rules accept ${candidate.id}`),
  ];
}

function ruleRow(rule) {
  if (rule.before === null) return rule.text;
  const verdict = rule.recurring ? el("span.tag.bad", word("recurring")) : el("span.tag.good", word("holding"));
  return [
    el("div.spread", el("span", rule.text), verdict),
    el("p.quiet", word("beforeAfter", rule.before, rule.after)),
  ];
}

function activityChart() {
  const kinds = ["notes", "conversations", "reflections"];
  const most = Math.max(1, ...data.activity.map((day) => kinds.reduce((sum, kind) => sum + day[kind], 0)));
  const legend = kinds.map((kind, at) => {
    const total = data.activity.reduce((sum, day) => sum + day[kind], 0);
    return el("li", dot(at), `${word(kind)} ${total.toLocaleString("en")}`);
  });
  const days = data.activity.map((day) => {
    const parts = kinds.map(
      (kind, at) => day[kind] && coloured(el("span"), at, { height: `${(100 * day[kind]) / most}%` }),
    );
    const title = [day.day, ...kinds.map((kind) => `${word(kind)} ${day[kind]}`)].join("\n");
    return Object.assign(el("div", parts), { title });
  });
  const period = word("period", data.activity[0].day, data.activity.at(-1).day);
  const chart = Object.assign(el("div.chart", days), { role: "img", ariaLabel: period });
  return [chart, el("div.spread", el("ul.legend", legend), el("span.quiet", period))];
}

function projectRow(project) {
  const status = project.status && el(project.active ? "span.tag.good" : "span.tag", project.status);
  return [el("div.spread", el("span", project.name), status), el("p.quiet", project.summary)];
}

function findingRow(finding) {
  const tag = { error: "span.tag.bad", warning: "span.tag.warn", info: "span.tag" }[finding.level];
  return [
    el("div.spread", el("span", finding.problem), el(tag, word(finding.level))),
    el("p.quiet", [finding.place, finding.step].filter(Boolean).join(" · ")),
  ];
}

heading();
byId("agents").append(el("p.quiet", word("agentsHint")), rows(data.agents, agentRow, "", 4));
if (data.candidates.length) {
  byId("learning").append(el("h3", word("candidates")), rows(data.candidates, candidateRow, "", 3));
}
byId("learning").append(el("h3", word("rules")), rows(data.rules, ruleRow, word("noRules"), 4));
byId("activity").append(...activityChart());
byId("projects").append(rows(data.projects, projectRow, word("noProjects"), 4));
byId("tasks").append(rows(data.tasks, (task) => [task.text, el("p.quiet", task.place)], word("noTasks"), 4));
byId("health").append(rows(data.findings, findingRow, word("healthy")));
