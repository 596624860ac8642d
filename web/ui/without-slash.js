// Some hosts serve the codex page at its folder's URL without the last slash, where every relative
// link misses the folder. This corrects the address and loads them again. A redirect would loop
// on a host that takes the slash off.

document.getElementById("find-folder")?.remove();
history.replaceState(
  history.state,
  "",
  `${location.origin}${location.pathname}/${location.search}${location.hash}`,
);
for (const missed of document.querySelectorAll("link, script[src='agent-memory.js']")) {
  const again = document.createElement(missed.localName);
  for (const { name, value } of missed.attributes) again.setAttribute(name, value);
  missed.replaceWith(again);
}
