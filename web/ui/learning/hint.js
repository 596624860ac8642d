import { css, nothing } from "lit";
import { define, notice } from "../base.js";
import { count } from "../format.js";
import { endpointParams } from "../scribe/visit-key.js";
import { viewStyles } from "../view.js";
import { t } from "../words.js";
import { LearningView } from "./base.js";
import { goesOn, runJob } from "./job.js";

/**
 * @typedef {object} Status
 * @property {number} conversations
 * @property {number} suggestions
 * @property {number} orphans
 * @property {import("./job.js").Job | null} job
 * @property {{lacks_key: boolean} | null} endpoint
 */

/**
 * Leads from other views to the review. It also takes up a job that a reload interrupted.
 * @extends {LearningView<Status>}
 */
class LearningHint extends LearningView {
  static properties = { apart: { type: Boolean } };
  static styles = [viewStyles, css`:host { display: contents; }`];

  constructor() {
    super();
    /** Whether to say that conversations are left out of the list. */
    this.apart = false;
  }

  async load() {
    /** @type {Status} */
    const status = await this.request("learning.status", endpointParams(this.host));
    // The review says why, if it fails.
    if (goesOn(status.job, status.endpoint)) runJob(this.host, this.space)?.catch(() => {});
    return status;
  }

  render() {
    if (!this.data) return nothing;
    const { conversations, suggestions, orphans } = this.data;
    const review = this.linkTo("review", t("Review facts"));
    if (orphans && this.offers("review")) {
      const facts = count(orphans, "fact", "facts");
      return notice("warning", t("You erased the source of {facts}.", { facts }), review);
    }
    if (this.apart && conversations && this.offers("conversations")) {
      const kept = { conversations: count(conversations, "conversation", "conversations") };
      const read = this.linkTo("conversations", t("Read"));
      return notice("info", t("{conversations}, kept apart.", kept), [read, review]);
    }
    if (!suggestions || !this.offers("review")) return nothing;
    const waiting = { suggestions: count(suggestions, "suggestion", "suggestions") };
    return notice("info", t("{suggestions} to review.", waiting), review);
  }
}

define("wamp-learning-hint", LearningHint);
