/** `window.wampPy`, which the script tag gives to the site's own code. */

import type { Entry, ToolArguments, ToolOutputs } from "./tools.js";

export type {
  Entry,
  RankedEntry,
  RankedMemory,
  RelatedMemory,
  ToolArguments,
  ToolOutputs,
  UnifiedMemory,
} from "./tools.js";

export interface WampPy extends EventTarget {
  /**
   * Stores what is new in a chat's history, or in its end, and looks for facts in it. It resolves
   * once the turns are stored, need not be awaited, and never rejects.
   */
  observe(messages: readonly ChatMessage[], options?: ObserveOptions): Promise<Outcome & Observed>;
  /** What the model should know for this prompt. It never rejects: `text` is then empty. */
  context(prompt?: string, options?: ChatContextOptions): Promise<Outcome & ChatContext>;
  /** Adds a suggested fact to the profile, in its own words or in `text`. It never rejects. */
  acceptSuggestion(id: string, text?: string): Promise<Outcome>;
  /** It never rejects. */
  dismissSuggestion(id: string): Promise<Outcome>;
  /** How many entries there are. It neither starts nor downloads the engine. */
  status(): Promise<Status>;
  /** `change` follows every write, whichever tab or agent made it. */
  addEventListener(
    type: "change",
    listener: (event: ChangeEvent) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...parameters: Parameters<EventTarget["addEventListener"]>): void;
  removeEventListener(
    type: "change",
    listener: (event: ChangeEvent) => void,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(...parameters: Parameters<EventTarget["removeEventListener"]>): void;
  /** Starts the engine, and resolves when the store is open. The model may still be loading. */
  ready(): Promise<void>;
  /** Any tool's result, registered with WebMCP or not. It never rejects. */
  callTool<Name extends string>(
    name: Name extends ToolName ? Name : string extends Name ? Name : ToolName,
    ...rest: ToolCall<Name>
  ): Promise<ToolResult<Name>>;
  /** A request to the codex, in DynamoDB JSON. */
  dispatch(
    target: string,
    body: object,
  ): Promise<{ status: number; body: Record<string, unknown> }>;
  exportFile(options?: ExportOptions): Promise<Blob>;
  /** It never rejects. */
  importFile(file: Blob, options?: ImportOptions): Promise<ImportResult>;
  /** Links this store to the person's other devices, and runs a round. It never rejects. */
  joinSync(link: string): Promise<SyncResult>;
  /** Runs a round now. It never rejects. */
  sync(): Promise<SyncResult>;
  /** Shows the panel, at a view such as "review" if one is named. */
  open(view?: string): Promise<void>;
  /** Replaces words of the panel and its button. `words.json` in the built folder lists them. */
  setWords(words: Words): Promise<void>;
  /** Switches this page to another store, as at login. */
  useStore(name: string): Promise<void>;
  /**
   * Erases the current store on this device, as at logout. A synced one first tries to send what
   * is waiting, and leaves its link. The `unsent` changes stay behind encrypted, without their key,
   * and are sent when this device joins that link again.
   */
  erase(): Promise<{ unsent: number }>;
}

/** As OpenAI, Anthropic and the Vercel AI SDK write them. Only their text is kept. */
export interface ChatMessage {
  role: string;
  content?: string | readonly object[] | null;
  parts?: readonly object[];
}

export interface ObserveOptions {
  /** The site's own id for this chat. */
  conversation?: string;
  /** Add the facts to the profile at once, without asking. */
  accept?: boolean;
}

export interface Observed {
  /** How many turns were new. */
  stored: number;
  /** The facts found in them. */
  suggestions: { id: string; text: string }[];
  accepted: number;
}

export interface ChatContextOptions {
  /** The budget. By default 600. */
  tokens?: number;
  /** Leaves out this chat's own turns, and what it has been given before. */
  conversation?: string;
  /** The model no longer sees what this chat was given before, so give it again. */
  fresh?: boolean;
}

export interface ChatContext {
  /** Goes in front of the person's message. It is empty if there is nothing to say. */
  text: string;
  entries: ChatContextEntry[];
}

export interface ChatContextEntry {
  id: string;
  /** As the block has it: masked, and cut if it is long. */
  text: string;
  whose: "person" | "assistant" | "agent" | "site" | "import";
  section: string;
  space: string;
  created: number;
  version: number;
  /** 0 if it was not ranked. */
  relevance: number;
  may_be_outdated: boolean;
}

export interface Outcome {
  ok: boolean;
  error?: Failure;
}

export interface Status {
  /** The current entries of the open space. */
  entries: number;
  /** Those of all spaces. */
  total: number;
  space: string;
  store: string;
}

/** By their English text. A plural noun may have a form for each plural category of `lang`. */
export type Words = Record<string, string | Partial<Record<Intl.LDMLPluralRule, string>>>;

export type ChangeEvent = CustomEvent<{ spaces: string[] }>;

export interface Failure {
  code: string;
  message: string;
}

export type ToolName = keyof ToolArguments;

/** What follows a tool's name. A name that is known only at run time takes any object. */
type ToolCall<Name extends string> = Name extends ToolName
  ? object extends ToolArguments[Name]
    ? [args?: ToolArguments[Name], options?: { space?: string }]
    : [args: ToolArguments[Name], options?: { space?: string }]
  : [args?: object, options?: { space?: string }];

type Output<Name extends string> = Name extends ToolName
  ? { [Member in keyof ToolOutputs[Name]]: ToolOutputs[Name][Member] }
  : Record<string, unknown>;

/** Check `ok` first. After a `CONFLICT`, `current` is the entry as it stands. */
export type ToolResult<Name extends string = string> =
  | ({
      ok: true;
      space: string;
      ignored?: string[];
      error?: undefined;
      current?: undefined;
    } & Output<Name>)
  | ({ ok: false; space?: undefined; error: Failure; current?: Entry } & Absent<Name>);

type Absent<Name extends string> = Name extends ToolName
  ? { [Member in keyof ToolOutputs[Name]]?: undefined }
  : Record<string, unknown>;

export interface ExportOptions {
  format?: "wamp" | "markdown" | "csv";
  space?: string;
}

export interface ImportOptions {
  dateOrder?: "dmy" | "mdy";
  encoding?: string;
  textColumn?: string | number | (string | number)[];
  header?: boolean;
  split?: "lines" | "paragraphs";
  onlyMyMessages?: boolean;
  maskSecrets?: boolean;
  intoThisSpace?: boolean;
  replace?: boolean;
  skipForgotten?: boolean;
  /** Names the file's source. By default that is told from what it shares with an earlier import. */
  source?: string;
  /** Moves to the bin what the source's last import had and this one lacks. */
  binGone?: boolean;
}

export interface ImportResult {
  ok: boolean;
  imported: number;
  skipped: number;
  reasons: string[];
  notices?: string[];
  source?: string | null;
  added?: number;
  changed?: number;
  renamed?: number;
  gone?: number;
  error?: Failure;
}

/** It counts entries and relations. `skipped` names the files at the target that were not read. */
export type SyncResult =
  | { ok: true; sent: number; received: number; skipped?: string[]; error?: undefined }
  | { ok: false; error: Failure };
