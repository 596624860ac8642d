// What the views of learning share.
import { View } from "../view.js";
import { t } from "../words.js";

/** @param {string} topic as in wamp_py/tools/profile.py */
export function topicName(topic) {
  /** @type {Record<string, string>} */
  const names = {
    basics: t("Basics"),
    home: t("Home"),
    family: t("Family"),
    work: t("Work"),
    health: t("Health"),
    food: t("Food"),
    interests: t("Interests"),
    plans: t("Plans"),
    preferences: t("Preferences"),
  };
  return names[topic] ?? t("Other");
}

/**
 * A view that also follows the review, which changes without any entry changing.
 * @template Data
 * @extends {View<Data>}
 */
export class LearningView extends View {
  connectedCallback() {
    super.connectedCallback();
    this.listen("learning", ({ space }) => space === this.space && this.reload());
  }

  /** Shows a turn in its conversation. @param {string} id */
  showTurn(id) {
    if (this.offers("conversations")) this.go("conversations", id);
    else this.showEntry(id);
  }
}
