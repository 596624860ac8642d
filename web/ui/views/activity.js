import { html, nothing } from "lit";
import { byline, when } from "../format.js";
import { t } from "../words.js";

/**
 * @typedef {object} Activity
 * @property {number} at
 * @property {string} caller
 * @property {string} [client] the MCP client's name
 * @property {string} origin
 * @property {"read" | "write"} access
 * @property {string} action a tool, a method of WAMP or of `wampPy`, or one of the panel's routes
 * @property {boolean} [refused]
 */

/** Reads in words, each with the actions that it stands for. */
const reads = () => [
  [t("Searched the entries"), "recall_lore memory_unified_search"],
  [t("Listed the entries"), "list_lore"],
  [t("Read a briefing"), "briefing start_from_memory profile pinned"],
  [t("Read memory for a message"), "context"],
  [t("Searched MemCode"), "recall_memcode"],
  [t("Exported the entries"), "exportFile"],
  [t("Read the database directly"), "dispatch"],
];

const writes = () => [
  [t("Added an entry"), "record_lore memory_unified_store entries.add wamp.remember"],
  [t("Added entries"), "provideContext contributeMemory"],
  [t("Kept a conversation"), "observe sites.moved"],
  [t("Kept a page"), "sites.keep_page sites.visited"],
  [t("Imported bookmarks"), "sites.import_bookmarks"],
  [t("Changed an entry"), "revise_lore entries.edit history.settle"],
  [t("Pinned or unpinned an entry"), "entries.pin"],
  [t("Retagged entries"), "entries.retag"],
  [t("Moved entries"), "entries.move"],
  [
    t("Forgot entries"),
    "forget_lore entries.forget sample.clear sites.erase sites.erase_bookmarks",
  ],
  [t("Restored entries"), "entries.unforget bin.restore history.restore history.reinstate"],
  [t("Erased from the bin"), "bin.empty bin.erase"],
  [t("Discarded an edit"), "history.set_aside"],
  [t("Related two entries"), "memory_unified_relate graph.relate graph.restore"],
  [t("Deleted a relation"), "graph.unrelate"],
  [t("Merged two entries"), "duplicates.merge"],
  [t("Reviewed duplicates"), "duplicates.keep_apart duplicates.compare_again duplicates.unmerge"],
  [t("Reviewed suggested facts"), "learning.accept learning.dismiss learning.undo learning.keep"],
  [t("Accepted facts automatically"), "learning.automate learning.read learning.send learning"],
  [t("Changed the spaces"), "spaces.create spaces.rename spaces.delete"],
  [t("Changed what assistants may do"), "privacy.allow_agents"],
  [t("Changed how conversations are kept"), "privacy.keep_turns"],
  [t("Decided on a suggested fact"), "acceptSuggestion dismissSuggestion loop.answer_prompt"],
  [t("Linked this memory to other devices"), "joinSync"],
  [t("Imported a file"), "importFile import"],
  [t("Wrote to the database directly"), "dispatch"],
];

/** @param {Activity} activity */
function deed({ action, access, refused }) {
  const isRead = access === "read";
  if (refused) {
    return html`<strong class="refused">
      ${isRead ? t("Tried to read, and was denied") : t("Tried to write, and was denied")}
    </strong>`;
  }
  const deeds = isRead ? reads() : writes();
  const named = deeds.find(([, actions]) => actions.split(" ").includes(action))?.[0];
  return named ?? (isRead ? t("Read entries") : t("Changed the memory"));
}

/** @param {Activity} activity */
export function caller({ caller: who, client, origin }) {
  // An assistant in the extension is known by the site that it is on. An app has a name of its own.
  const site = who === "tool" ? origin?.split("://")[1] : undefined;
  return html`<span title=${origin || nothing}>${byline(who, client ?? site)}</span>`;
}

/** A row of the list of recent reads and writes. @param {Activity} activity */
export function activityRow(activity) {
  const { at, action } = activity;
  // A site's developer knows tools and methods by these names. The routes' names are nobody's.
  const name = action.includes(".") ? nothing : action;
  return html`<li>${caller(activity)} <span title=${name}>${deed(activity)}</span> ${when(at)}</li>`;
}
