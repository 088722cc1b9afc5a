// The answers of `knight.dashboard.answers`, as far as the page reads them.

type Child = Node | string | number | null | undefined | false | Child[];
type Values = Record<string, string | number | boolean | null | undefined>;
type Route = { screen: string; name: string; query: URLSearchParams };

/** Part of a list. One that is not counted has `has_more` in place of `total`. */
type Page<T> = { items: T[]; total?: number; has_more?: boolean };

type Place = { file_path: string; repository?: string | null };
type About = {
  user_name: string;
  folder: string;
  knight_version: string;
  now: string;
  notes: number;
  conversations: number;
  is_indexing: boolean;
  is_set_up: boolean;
  is_connected: boolean;
};
type Evidence = { context?: string; what_failed?: string; next_time?: string; created_at?: string };
type Candidate = {
  id: string;
  text: string;
  kind: string;
  repository: string | null;
  target: string;
  replaces: string | null;
  steps: string | null;
  guard: { command: string; would_have_stopped: number } | null;
  count: number;
  evidence: Evidence[];
};
type Passage = Place & { id: string; start_line: number; date: string | null; content: string };
type Hit = Passage & {
  title: string;
  type?: string;
  superseded?: boolean;
  is_weak?: boolean;
  later?: Passage;
  doubt?: string;
};
type Fact = Omit<Passage, "content"> & { text: string; category: string; is_captured: boolean };
type Listed = Place & { title: string; updated_at: string; opening: string };
type Backlink = { file_path: string; title: string; line: number };
type Note = Omit<Listed, "opening"> & {
  /** Sanitised by the server. The file has only an `opening` of most notes. */
  html?: string;
  opening?: string;
  properties?: Record<string, string>;
  backlinks?: Page<Backlink>;
};
type Repository = {
  id: string;
  name: string;
  folders: string[];
  sealed: boolean;
  scopes: string[];
  notes: number;
  latest: string;
};
type Standing = Place & {
  line: number;
  agent: string;
  date: string | null;
  time: string;
  branch: string;
  began: string;
  asked: string;
  outcome: string[];
  changed: string[];
  left: string[];
};
type Rule = Place & {
  id: string;
  text: string;
  line: number;
  blocks: string[];
  blocks_writes: string[];
  before: number | null;
  after: number | null;
  stopped: number;
  recurring: boolean;
};
type Pitfall = Place & {
  command: string;
  error: string;
  tool: string;
  fix: string;
  fix_comes_first: boolean;
  conversations: number;
  line: number;
};
type GivenLine = {
  id: string | null;
  file_path: string | null;
  text: string | null;
  reason: string;
  explanation: string;
};
type Delivery = {
  time: string;
  agent: string;
  kind: string;
  prompt: string | null;
  characters: number;
  lines: GivenLine[];
  silence: string | null;
};
type Changed = Place & { title: string; opening: string | null };
type Day = { day: string; notes: number; conversations: number; reflections: number };
type Change = {
  id: number;
  time: string;
  title: string;
  undone: boolean;
  changes: { path: string }[];
};
type Task = Place & {
  id: string;
  text: string;
  line: number;
  next_step: string | null;
  due: string | null;
  recurrence: string | null;
};
type Project = {
  name: string;
  status: string;
  summary: string;
  active: boolean;
  line: number;
  link: string | null;
};
type GivenSource = {
  path: string;
  size: number;
  given: number;
  heldBack: unknown[];
  leftOut: { startLine: number; endLine: number }[];
  skipped: string | null;
};
type Agent = {
  name: string;
  title: string;
  connected: boolean;
  limit: number | null;
  unit: string;
  size: number;
  sources: GivenSource[];
};
type Finding = {
  severity: string;
  message: string;
  step: string;
  file_path: string;
  line: number | null;
  is_note: boolean;
};
type Graph = { notes: [path: string, title: string][]; links: [number, number][]; total: number };

type Answers = {
  about: About;
  version: string;
  candidates: Page<Candidate>;
  contradictions: Page<Candidate | Hit>;
  remembered: Page<Fact>;
  search: Page<Hit> & { notices: string[] };
  latest: Page<Listed>;
  note: Note;
  note_map: Graph;
  repositories: Repository[];
  standing: Standing[];
  rules: Page<Rule>;
  pitfalls: Page<Pitfall>;
  given: Page<Delivery>;
  days: Page<Day & Page<Changed>> & { chart: Day[] };
  day: Page<Changed>;
  changes: Page<Change>;
  tasks: Page<Task> & { due: number };
  projects: Page<Project> & { active: number };
  agents: Agent[];
  findings: Page<Finding> & { errors: number; fixable: number; facts: string[] };
};
type Snapshot = { answers: Record<string, unknown>; notes: Record<string, Note> };

/** What an action did. `entry` undoes it, and is null if no file changed. */
type Done = { entry: number | null; warnings: string[]; echoes: number; next_due: string | null };

/** A note on the map. */
type Dot = {
  path: string;
  title: string;
  colour: number;
  linked: Dot[];
  matches: boolean;
  x: number;
  y: number;
};

declare module "d3-force" {
  type Force = {
    strength(value: number): Force;
    distance(value: number): Force;
    theta(value: number): Force;
  };
  type Simulation = {
    force(name: string, force: Force): Simulation;
    alphaDecay(rate: number): Simulation;
    alpha(): number;
    stop(): Simulation;
    tick(): Simulation;
  };
  export function forceSimulation(nodes: Dot[]): Simulation;
  export function forceLink(links: { source: Dot; target: Dot }[]): Force;
  export function forceManyBody(): Force;
  export function forceX(): Force;
  export function forceY(): Force;
}
