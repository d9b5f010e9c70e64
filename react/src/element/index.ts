// The entry of pilot.js. What is in chat/ is another bundle, so this side imports only types from it.
import { PilotChatElement } from "./pilot-chat.js";
import { report } from "./report.js";

if (customElements.get("pilot-chat")) {
  report(`The script is on this page twice, so ${import.meta.url} is not used. Remove one tag.`);
} else {
  customElements.define("pilot-chat", PilotChatElement);
}
