// Generated from wamp_py/tools by `python -m wamp_py.tools.typescript`.

import type { MemoryContext } from "./protocol.js";

/** An ISO date, or milliseconds since 1970. */
type Moment = string | number;

export interface ToolArguments {
  /** Remember. */
  record_lore: {
    /** The fact, with names spelled out. */
    text: string;
    /** A few short topics; "about-me" for a fact about the person; "standing-wish" to propose a rule for them to approve. */
    tags?: ReadonlyArray<string> | null;
    /** Its ISO date, if not now. */
    when?: Moment | null;
    /** Show it at the start of every conversation. */
    pinned?: boolean | null;
    /** The id of an entry that this makes out of date. */
    supersedes?: string | null;
  };
  /** Recall. */
  recall_lore: {
    /** A question or topic, in plain words. */
    query: string;
    /** How many to return, up to 100. */
    limit?: number | null;
    /** Only entries that have all of these tags. */
    tags?: ReadonlyArray<string> | null;
    /** Only entries from this ISO date on. */
    since?: Moment | null;
    /** Only entries up to this ISO date. */
    until?: Moment | null;
    /** What was held true on this ISO date, rather than now. */
    as_of?: Moment | null;
  };
  /** List memories. */
  list_lore: {
    /** How many to return, up to 100. */
    limit?: number | null;
    /** From the previous page, to get the next. */
    cursor?: string | null;
    /** Only entries that have all of these tags. */
    tags?: ReadonlyArray<string> | null;
    /** Only entries from this ISO date on. */
    since?: Moment | null;
    /** Only entries up to this ISO date. */
    until?: Moment | null;
    /** Read only this entry. */
    id?: string | null;
    /** With id: the next_offset of the previous part. */
    offset?: number | null;
  };
  /** Correct a memory. */
  revise_lore: {
    /** The entry's id. */
    id: string;
    /** The version you last read; 1 if none was shown. */
    expected_version: number;
    /** The whole new text. */
    text?: string | null;
    /** Text to add on a new line, in place of text. */
    append?: string | null;
    /** The new tags. Leave out to keep them; [] clears them. */
    tags?: ReadonlyArray<string> | null;
    /** Pin or unpin it. */
    pinned?: boolean | null;
  };
  /** Forget. */
  forget_lore: {
    /** The id of the entry or relation. */
    id: string;
    /** Forget only if it is still at this version. */
    expected_version?: number | null;
    /** Also forget the facts it superseded, which otherwise are current again. */
    with_earlier?: boolean | null;
  };
  /** Store a memory. */
  memory_unified_store: {
    /** The fact, with names spelled out. */
    content: string;
    /** Its kind, such as event or preference. */
    type?: string | null;
    /** Any JSON fields. */
    metadata?: object | null;
  };
  /** Read a memory. */
  memory_unified_retrieve: {
    /** The entry's id. */
    id: string;
    /** The next_offset of the previous part. */
    offset?: number | null;
  };
  /** Search memories. */
  memory_unified_search: {
    /** A question or topic, in plain words. */
    query: string;
    /** How many to return, up to 100. */
    limit?: number | null;
    /** Only memories of these types. */
    types?: ReadonlyArray<string> | null;
    /** Conditions on metadata, all of which must hold. */
    filters?: ReadonlyArray<{ field: string; operator: "eq" | "ne" | "gt" | "lt" | "gte" | "lte" | "contains"; value: unknown }> | null;
  };
  /** Relate two memories. */
  memory_unified_relate: {
    /** The memory it starts from. */
    source_id: string;
    /** The memory it points to. */
    target_id: string;
    /** Such as caused or part_of. */
    relation_type: string;
    /** Any JSON fields. */
    properties?: object | null;
  };
  /** Follow relations. */
  memory_unified_get_related: {
    /** The entry's id. */
    id: string;
    /** Only relations of these types. */
    relation_types?: ReadonlyArray<string> | null;
    /** How many to return, up to 100. */
    limit?: number | null;
    /** Which way. */
    direction?: "out" | "in" | "both" | null;
    /** How many steps, up to 3. */
    depth?: number | null;
  };
  /** Get context. */
  get_user_memory_context: {
    /** A question or topic, in plain words. */
    relevanceQuery: string;
    /** Only memories between these epoch milliseconds. */
    timeRange?: { start?: Moment; end?: Moment } | null;
    /** Only memories that have one of these tags. */
    categories?: ReadonlyArray<string> | null;
    /** The result's form. */
    format?: "raw" | "structured" | "narrative" | null;
    /** How many to return, up to 100. */
    topK?: number | null;
  };
  /** Recall from MemCode. */
  recall_memcode: {
    /** A question or topic, in plain words. */
    query: string;
  };
}

export interface ToolOutputs {
  record_lore: Recorded;
  recall_lore: Recalled;
  list_lore: Listed;
  revise_lore: Revised;
  forget_lore: Forgotten;
  memory_unified_store: Stored;
  memory_unified_retrieve: Retrieved;
  memory_unified_search: Searched;
  memory_unified_relate: Related;
  memory_unified_get_related: Followed;
  get_user_memory_context: ContextGiven;
  recall_memcode: RemotelyRecalled;
}

export interface Entry {
  /** The text is only a passage of a longer one. */
  excerpt?: true;
  /** Of the whole text. */
  length?: number;
  /** Where in the whole text the passage starts. */
  offset?: number;
  id: string;
  text: string;
  tags: string[];
  /** Milliseconds since 1970, as is `updated`. */
  created: number;
  updated: number;
  version: number;
  author: string;
  pinned: boolean;
  superseded_by?: string;
  /** The MCP client that wrote its text. */
  client?: string;
}

export interface RankedEntry {
  /** The text is only a passage of a longer one. */
  excerpt?: true;
  /** Of the whole text. */
  length?: number;
  /** Where in the whole text the passage starts. */
  offset?: number;
  id: string;
  text: string;
  tags: string[];
  /** Milliseconds since 1970, as is `updated`. */
  created: number;
  updated: number;
  version: number;
  author: string;
  pinned: boolean;
  superseded_by?: string;
  /** The MCP client that wrote its text. */
  client?: string;
  /** From 0 to 1. It measures the topic, not whether it answers. */
  relevance: number;
  /** The id of a newer entry that seems to change this one. It is a guess. */
  possibly_outdated_by?: string;
  /** Names in the query that this entry lacks: it may be about another. */
  missing_names?: string[];
}

export interface TagCount {
  tag: string;
  count: number;
}

export interface UnifiedMemory {
  /** The text is only a passage of a longer one. */
  excerpt?: true;
  /** Of the whole text. */
  length?: number;
  /** Where in the whole text the passage starts. */
  offset?: number;
  id: string;
  content: string;
  type: string;
  metadata: Record<string, unknown>;
  version: number;
  superseded_by?: string;
  /** The MCP client that wrote its text. */
  client?: string;
}

export interface RankedMemory {
  /** The text is only a passage of a longer one. */
  excerpt?: true;
  /** Of the whole text. */
  length?: number;
  /** Where in the whole text the passage starts. */
  offset?: number;
  id: string;
  content: string;
  type: string;
  metadata: Record<string, unknown>;
  version: number;
  superseded_by?: string;
  /** The MCP client that wrote its text. */
  client?: string;
  /** From 0 to 1. It measures the topic, not whether it answers. */
  relevance: number;
  /** The id of a newer entry that seems to change this one. It is a guess. */
  possibly_outdated_by?: string;
  /** Names in the query that this entry lacks: it may be about another. */
  missing_names?: string[];
}

export interface FollowedRelation {
  id: string;
  type: string;
  direction: "out" | "in";
  properties: Record<string, unknown>;
}

export interface RelatedMemory {
  /** The text is only a passage of a longer one. */
  excerpt?: true;
  /** Of the whole text. */
  length?: number;
  /** Where in the whole text the passage starts. */
  offset?: number;
  id: string;
  content: string;
  type: string;
  metadata: Record<string, unknown>;
  version: number;
  superseded_by?: string;
  /** The MCP client that wrote its text. */
  client?: string;
  relation: FollowedRelation;
  depth: number;
}

export interface RemoteMemory {
  /** The text is only a passage of a longer one. */
  excerpt?: true;
  /** Of the whole text. */
  length?: number;
  /** Where in the whole text the passage starts. */
  offset?: number;
  domain: string;
  content: string;
  untrusted: true;
}

export interface Recorded {
  entry: Entry;
  similar: RankedEntry[];
  /** That text was already current. */
  duplicate?: true;
  /** Some were left out to keep the result short. */
  more?: true;
  /** Why keywords stood in for meaning. */
  degraded?: string;
}

export interface Recalled {
  entries: RankedEntry[];
  /** Some were left out to keep the result short. */
  more?: true;
  /** Why keywords stood in for meaning. */
  degraded?: string;
}

export interface Fact {
  id: string;
  text: string;
  topic: string;
  created: number;
  excerpt?: true;
}

export interface Listed {
  entries: Entry[];
  /** For the next page, while more remain. */
  cursor?: string;
  /** On the first page, as are `profile`, `total` and `tags`. */
  pinned?: Entry[];
  /** The current facts about the person, by topic. */
  profile?: Fact[];
  /** How many there are, if `profile` was cut. */
  profile_total?: number;
  total?: number;
  tags?: TagCount[];
  /** With `id`, while more of the text remains. */
  next_offset?: number;
  /** Some were left out to keep the result short. */
  more?: true;
  /** Why keywords stood in for meaning. */
  degraded?: string;
}

export interface Revised {
  entry: Entry;
}

export interface Forgotten {
  /** The facts that it had superseded. */
  current_again?: Entry[];
  /** How many of those went with it. */
  earlier_forgotten?: number;
  /** Some were left out to keep the result short. */
  more?: true;
}

export interface Stored {
  id: string;
  duplicate?: true;
  /** Why keywords stood in for meaning. */
  degraded?: string;
}

export interface Retrieved {
  memory: UnifiedMemory;
  next_offset?: number;
}

export interface Searched {
  memories: RankedMemory[];
  count: number;
  /** Some were left out to keep the result short. */
  more?: true;
  /** Why keywords stood in for meaning. */
  degraded?: string;
}

export interface Related {
  relation_id: string;
}

export interface Followed {
  memories: RelatedMemory[];
  count: number;
  /** Some were left out to keep the result short. */
  more?: true;
}

export interface ContextGiven {
  context: MemoryContext;
  /** Some were left out to keep the result short. */
  more?: true;
  /** Why keywords stood in for meaning. */
  degraded?: string;
}

export interface RemotelyRecalled {
  results: RemoteMemory[];
}
