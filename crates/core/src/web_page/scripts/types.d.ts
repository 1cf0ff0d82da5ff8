// What the Rust modules beside this folder write into the page, and the shapes that the scripts pass around.

/** The vendored layout library. */
declare const dagre: typeof import("@dagrejs/dagre");

/** YYYY-MM-DD, so that days compare as text. */
type Day = string;
type Standing = "settled" | "assumed" | "unknown" | "expired" | "superseded" | "disproven";
type Validity = "current" | "upcoming" | "ended" | "disproven" | "unknown";
type EdgeKind = "depends_on" | "superseded_by" | "contradicts" | "about" | "relation";

interface Index {
  name: string;
  today: Day;
  /** The commit that the page was made from, if `--rev` named one. */
  commit: string | null;
  entries: Entry[];
  /** Entries are named by their place in `entries`. */
  edges: [from: number, to: number, kind: EdgeKind, label: string | null, flagged: boolean][];
  queue: number[];
  roots: RootCause[];
  suggested: { pairs: SuggestedPair[]; is_partial: boolean };
  /** Why the ages, owners or diffs in the queue may be incomplete. */
  notes: string[];
  /** How many entries' details each block of the page holds. */
  block: number;
}

interface Entry {
  id: string;
  former_ids?: string[];
  title: string;
  type: string;
  standing: Standing;
  validity: Validity;
  scope: string;
  channel?: string;
  needs_review?: true;
  has_cautions?: true;
  /** Ids, some of which may belong to mounted entries that are not in the page. */
  conflicts_with?: string[];
  /** What its death flags directly, and what doubt in it passes to. */
  strikes?: number[];
  passes?: number[];
  beliefs: Belief[];
  /** These two are added on loading: its position in `entries`, and the edges that touch it. */
  at: number;
  edges: Edge[];
}

/** The event that a flag goes back to. */
interface RootCause {
  cause: string;
  premise: string | null;
  heading: string;
  /** What the log remembers of it, where the graph no longer shows it. */
  remembered?: string;
  burial?: { why: string | null; replaced_by: string[] };
}

/** The way from one of `Index.roots` down to a flagged entry. */
interface Chain {
  root: number;
  /** The entries in between, and how many were left out of the middle of those. */
  through: number[];
  skipped: number;
}

interface Card {
  verdicts: [verdict: string, command: string][];
  /** The ids of the entries in doubt that must be judged before this one can hold. */
  waits_for?: string[];
  /** Null where Git was not asked. */
  history: FlagHistory | null;
}

interface FlagHistory {
  since: Day;
  days: number;
  owner: string;
  raised_by: CommitNote | null;
  changes: Change[];
}

interface CommitNote {
  hash: string;
  author: string;
  subject: string;
}

interface Change {
  of: string;
  phrase: string;
  now_at: string | null;
  made_by: CommitNote | null;
  diff: string | null;
  is_cut: boolean;
}

interface SuggestedPair {
  entry: string;
  relation: "premise" | "replacement";
  verb: string;
  other: string;
  score: number;
  evidence: string;
  accept: string;
  dismiss: string;
}

/** From `known_from` on, the store believed that the entry held over `period`. */
type Belief = [known_from: Day | null, period: Period | null];

interface Period {
  from: Day | null;
  to: Day | null;
}

/** What is read only when an entry is opened or searched. */
interface Details {
  /** HTML, made safe by `markdown.rs`. */
  body: string;
  /** Each row is a name and its values. */
  facts: [string, string[]][];
  ledger?: [string, string[]][];
  log?: LogLine[];
  buried?: string;
  cautions?: { words: string; entry: string | null }[];
  because?: { chains: Chain[]; is_cut: boolean };
  card?: Card;
}

interface LogLine {
  date: Day | null;
  act: string;
  by: string;
  why: string;
}

interface Edge {
  from: Entry;
  to: Entry;
  kind: EdgeKind;
  label?: string;
  /** The dependent needs review because of this premise. */
  flagged?: boolean;
}

/** One box that stands for entries too many to draw. */
interface Fold {
  folded: Entry[];
}

type Box = Entry | Fold;

/** An edge as it is drawn: from a premise to what rests on it, from the old to the new. */
interface Arrow {
  tail: Box;
  head: Box;
  kind: EdgeKind;
  label?: string;
  flagged?: boolean;
  /** It is laid out from tail to head, and points the other way. */
  backward?: boolean;
}

interface Drawing {
  /** The most important comes first. */
  boxes: Box[];
  arrows: Arrow[];
  focus?: Entry;
  /** Set for "what if this died": every box but the focus would be flagged. */
  supposed?: boolean;
}

interface Point {
  x: number;
  y: number;
}

/** The part of a picture to show first: its first box, and the area of it and its neighbours. */
interface Opening {
  focus: Point;
  middle: Point;
  size: Point;
}

/** How a picture is zoomed and scrolled. That only makes sense for the same `sizes`. */
interface Framing {
  sizes: string;
  scale: number;
  scrolled: Point;
}

interface Route {
  view: string;
  id: string;
  params: URLSearchParams;
}

/** What a view puts above and below the clocks. */
interface View {
  title: string;
  heading: Child;
  content: Child;
}

type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | (() => void)>;
