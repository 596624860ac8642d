// Built as agent-memory/without-slash.js, which is what the codex page finds under that name when
// its address is right. See index.html.

document.getElementById("find-folder")?.remove();
