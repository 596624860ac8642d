// Where MemCode sends the person back to. The engine, not this page, checks what it brought.
import { callbackChannel } from "./channel.js";

callbackChannel().postMessage(location.href);
history.replaceState(null, "", location.pathname);
window.close();
