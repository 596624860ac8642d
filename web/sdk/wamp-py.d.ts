/** `window.wampPy`, which the script tag gives to the site's own code. */

export interface WampPy extends EventTarget {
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
    name: Name,
    args?: object,
    options?: { space?: string },
  ): Promise<ToolResult<Name>>;
  /** A request to the codex, in DynamoDB JSON. */
  dispatch(
    target: string,
    body: object,
  ): Promise<{ status: number; body: Record<string, unknown> }>;
  exportFile(options?: ExportOptions): Promise<Blob>;
  /** It never rejects. */
  importFile(file: Blob, options?: ImportOptions): Promise<ImportResult>;
  /** Shows the panel. */
  open(): Promise<void>;
  /** Replaces words of the panel and its button. `words.json` in the built folder lists them. */
  setWords(words: Words): Promise<void>;
  /** Switches this page to another store, as at login. */
  useStore(name: string): Promise<void>;
  /** Erases the current store, as at logout. */
  erase(): Promise<void>;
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

export interface Entry {
  id: string;
  text: string;
  tags: string[];
  /** Milliseconds since 1970, as is `updated`. */
  created: number;
  updated: number;
  version: number;
  author: string;
  pinned: boolean;
  /** `text` is only a passage of an entry with `length` characters. */
  excerpt?: true;
  length?: number;
}

/** `relevance` runs from 0 to 1. */
type Ranked = Entry & { relevance: number };

/** What the lore tools add to a success. Other members, and other tools' members, are `unknown`. */
interface LoreResults {
  record_lore: { entry: Entry; similar: Ranked[]; duplicate?: true };
  recall_lore: { entries: Ranked[]; more?: true; degraded?: string };
  list_lore: { entries: Entry[]; cursor?: string };
  revise_lore: { entry: Entry };
}

export interface Failure {
  code: string;
  message: string;
}

export type ToolResult<Name extends string = string> = Record<string, unknown> &
  (
    | ({ ok: true; space: string } & (Name extends keyof LoreResults ? LoreResults[Name] : unknown))
    | { ok: false; error: Failure }
  );

export interface ExportOptions {
  format?: "wamp" | "markdown" | "csv";
  space?: string;
}

export interface ImportOptions {
  dateOrder?: "dmy" | "mdy";
  encoding?: string;
  textColumn?: string | string[];
  header?: boolean;
  split?: "lines" | "paragraphs";
  onlyMyMessages?: boolean;
  maskSecrets?: boolean;
  intoThisSpace?: boolean;
  replace?: boolean;
  skipForgotten?: boolean;
}

export interface ImportResult {
  ok: boolean;
  imported: number;
  skipped: number;
  reasons: string[];
  notices?: string[];
  error?: Failure;
}
