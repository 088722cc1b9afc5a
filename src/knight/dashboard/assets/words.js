// The page's own words, in English and Chinese. `{0}` takes a value.

const WORDS = {
  title: ["Context for {0}", "{0} 的上下文"],
  subtitle: ["As of {1} · with {0} · version {2}", "截至 {1} · {0} · 版本 {2}"],
  theme: ["Light / dark", "浅色 / 深色"],
  footer: [
    "Made by knight dashboard. This page holds your notes and makes no network request.",
    "由 knight dashboard 生成。本页包含你的笔记，不会发出网络请求。",
  ],
  graph: ["Notes", "笔记"],
  agents: ["Agents", "智能体"],
  learning: ["Learning", "学习"],
  activity: ["Activity", "活动"],
  tasks: ["Tasks", "任务"],
  health: ["Health", "健康状况"],
  notes: ["Notes", "笔记"],
  links: ["Links", "链接"],
  conversations: ["Conversations", "对话"],
  reflections: ["Reflections", "反思"],
  rules: ["Rules", "规则"],
  active_projects: ["Active projects", "进行中的项目"],
  open_tasks: ["Open tasks", "待办任务"],
  projects: ["Projects", "项目"],
  candidates: ["Waiting for your review", "等待你审核"],
  filter: ["Filter notes", "筛选笔记"],
  found: ["{0} of {1} notes", "{0} / {1} 篇笔记"],
  map: ["A map of the notes and their links", "笔记及其链接的关系图"],
  mapHint: [
    "Drag or use the arrow keys to move. Pinch, Ctrl-scroll, + or − to zoom, and 0 to fit.",
    "拖动或用方向键移动；双指、Ctrl 加滚轮或 + − 缩放；按 0 复位。",
  ],
  back: ["← All notes", "← 全部笔记"],
  topLevel: ["top level", "根目录"],
  other: ["other", "其他"],
  more: ["{0} more", "还有 {0} 项"],
  connected: ["connected", "已连接"],
  notConnected: ["not connected", "未连接"],
  budget: ["{0} of {1} ({2}%)", "{0} / {1}（{2}%）"],
  agentsHint: [
    "What each is given, against its budget. Open one to see the sources.",
    "各智能体获得的内容及其预算。展开可查看来源。",
  ],
  seen: ["seen {0} times", "出现 {0} 次"],
  beforeAfter: ["{0} before, {1} since", "采纳前 {0} 次，采纳后 {1} 次"],
  recurring: ["keeps recurring", "仍在重复"],
  holding: ["holding", "有效"],
  period: ["{0} to {1}, by day", "{0} 至 {1}，按天"],
  noRules: ["No rules yet. They grow from knight reflect.", "还没有规则。用 knight reflect 积累。"],
  noProjects: ["No projects in PROJECTS.md.", "PROJECTS.md 中没有项目。"],
  noTasks: ["Nothing is open.", "没有待办。"],
  healthy: ["Everything is in order.", "一切正常。"],
  error: ["error", "错误"],
  warning: ["warning", "警告"],
  info: ["note", "提示"],
};

const data = JSON.parse(document.getElementById("data").textContent);
const chinese = /^(zh|cn|chinese|中文|简体)/i.test(data.language);
document.documentElement.lang = chinese ? "zh" : "en";

function word(key, ...values) {
  const shown = values.map((v) => (typeof v === "number" ? v.toLocaleString("en") : v));
  return WORDS[key][Number(chinese)].replace(/\{(\d)\}/g, (_, at) => shown[at]);
}
