import { css, nothing } from "lit";
import { define, notice } from "../base.js";
import { count } from "../format.js";
import { endpointParams } from "../scribe/visit-key.js";
import { t } from "../words.js";
import { LearningView } from "./base.js";
import { goesOn, runJob } from "./job.js";

/**
 * @typedef {object} Status
 * @property {number} orphans
 * @property {import("./job.js").Job | null} job
 * @property {{lacks_key: boolean} | null} endpoint
 */

/**
 * Warns of facts whose source has been erased. It also takes up a job that a reload interrupted.
 * @extends {LearningView<Status>}
 */
class LearningHint extends LearningView {
  static styles = css`:host { display: contents; }`;

  async load() {
    /** @type {Status} */
    const status = await this.request("learning.status", endpointParams(this.host));
    // The review says why, if it fails.
    if (goesOn(status.job, status.endpoint)) runJob(this.host, this.space)?.catch(() => {});
    return status;
  }

  render() {
    if (!this.data?.orphans || !this.offers("review")) return nothing;
    const facts = count(this.data.orphans, "fact", "facts");
    const review = this.linkTo("review", t("Review facts"));
    return notice("warning", t("You erased the source of {facts}.", { facts }), review);
  }
}

define("wamp-learning-hint", LearningHint);
