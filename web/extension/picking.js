/** @param {string} address Any of a site's, as the person typed it or the browser gave it. */
export function originOf(address) {
  const whole = address.includes("://") ? address.trim() : `https://${address.trim()}`;
  if (!URL.canParse(whole) || !/^https?:\/\/[^\s/*]+(\/|$)/i.test(whole)) {
    throw new Error("That is not the address of a site. Write one such as https://example.com.");
  }
  return new URL(whole).origin;
}

/** @param {object} question for consent.js */
export function openConsent(question) {
  const url = `consent.html?${new URLSearchParams({ question: JSON.stringify(question) })}`;
  return chrome.windows.create({ url, type: "popup", width: 480, height: 620 });
}

/** Opens the window in which the person gives agents the tools on a site. @param {string} address */
export async function pickSite(address) {
  await openConsent({ origin: originOf(address), forAgents: true });
}
