// What `index.rs` and `details.rs` write into the page, and the shapes that the scripts pass around.

/** The vendored layout library. */
declare const dagre: typeof import("@dagrejs/dagre");

/** YYYY-MM-DD, so that days compare as text. */
type Day = string;
type Standing = "settled" | "assumed" | "unknown" | "expired" | "superseded" | "disproven";
type EdgeKind = "depends_on" | "superseded_by" | "contradicts" | "about" | "relation";

interface Index {
  name: string;
  today: Day;
  entries: Entry[];
  /** Entries are named by their place in `entries`. */
  edges: [from: number, to: number, kind: EdgeKind, label: string | null, flagged: boolean][];
  queue: [entry: number, command: string][];
  /** How many entries' details each block of the page holds. */
  block: number;
}

interface Entry {
  id: string;
  title: string;
  type: string;
  standing: Standing;
  /** Present where its start is still to come. */
  upcoming?: true;
  scope: string;
  channel?: string;
  /** Present where it needs review. */
  because?: Cause[];
  /** What its death flags directly, and what doubt in it passes to. */
  strikes?: number[];
  passes?: number[];
  beliefs: Belief[];
  /** Its place in `entries`, and the edges at either end of it: both added on loading. */
  at: number;
  edges: Edge[];
}

interface Cause {
  cause: string;
  premise: string | null;
  /** Whether it also flags what rests on the entry. */
  travels: boolean;
  heading: string;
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
