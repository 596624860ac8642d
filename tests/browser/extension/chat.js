// A chat around a real editor: `?editor=lexical`, and `&shadow` to put it all in a shadow root.
// It knows nothing of the extension. `sent` lists what it would give its model.

import { registerRichText } from "@lexical/rich-text";
import * as lexical from "lexical";
import { baseKeymap, splitBlock } from "prosemirror-commands";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import Quill from "quill";

const EDITORS = {
  textarea(place) {
    const box = place.appendChild(document.createElement("textarea"));
    box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      send();
    });
    return { box, text: () => box.value, clear: () => Object.assign(box, { value: "" }) };
  },

  prosemirror(place) {
    const plugins = [keymap({ Enter: send, "Shift-Enter": splitBlock }), keymap(baseKeymap)];
    const empty = () => EditorState.create({ schema, plugins });
    const view = new EditorView(place, { state: empty() });
    return {
      box: view.dom,
      text: () => view.state.doc.textBetween(0, view.state.doc.content.size, "\n"),
      clear: () => view.updateState(empty()),
    };
  },

  lexical(place) {
    const box = place.appendChild(document.createElement("div"));
    box.contentEditable = "true";
    const editor = lexical.createEditor({ onError: reportError });
    editor.setRootElement(box);
    registerRichText(editor);
    const onEnter = (event) => {
      if (event.shiftKey) return false;
      event.preventDefault();
      return send();
    };
    editor.registerCommand(lexical.KEY_ENTER_COMMAND, onEnter, lexical.COMMAND_PRIORITY_HIGH);
    const clear = () =>
      editor.update(() => {
        const paragraph = lexical.$createParagraphNode();
        lexical.$getRoot().clear().append(paragraph);
        paragraph.select();
      });
    const text = () => editor.getEditorState().read(() => lexical.$getRoot().getTextContent());
    return { box, text, clear };
  },

  quill(place) {
    const bindings = { send: { key: "Enter", shiftKey: false, handler: () => !send() } };
    const quill = new Quill(place, { modules: { keyboard: { bindings } } });
    return { box: quill.root, text: () => quill.getText(), clear: () => quill.setText("") };
  },
};

const asked = new URLSearchParams(location.search);
const holder = document.querySelector("main").appendChild(document.createElement("div"));
const root = asked.has("shadow") ? holder.attachShadow({ mode: "open" }) : holder;
root.innerHTML = `<link rel="stylesheet" href="/chat.css"><div role="log"></div>
  <form><div class="place"></div><button type="button">Clear</button><button>Send</button></form>`;
window.sent = [];

function send() {
  const text = editor.text().trim();
  if (!text) return true;
  sent.push(text);
  editor.clear();
  // As on most sites, a conversation gets its address once the server has answered.
  setTimeout(() => {
    root.querySelector("[role=log]").appendChild(document.createElement("p")).append(text);
    if (!location.pathname.startsWith("/c/")) history.replaceState(null, "", "/c/1");
  }, 150);
  return true;
}

function mount() {
  const place = document.createElement("div");
  root.querySelector(".place").replaceChildren(place);
  window.editor = EDITORS[asked.get("editor")](place);
  Object.assign(editor.box, { role: "textbox", ariaLabel: "Message" });
}

window.openConversation = (number) => {
  history.pushState(null, "", `/c/${number}`);
  root.querySelector("[role=log]").replaceChildren();
  mount();
};
root.querySelector("[type=button]").onclick = () => editor.clear();
root.querySelector("form").onsubmit = (event) => {
  event.preventDefault();
  send();
};
mount();
