// What a page says in answer to a submit. The rest of the page is not the model's to read.
import { isVisible } from "../core/visibility.js";

const LIVE = "[role=alert],[role=status],[aria-live]:not([aria-live=off])";
const DIALOG = "dialog,[role=dialog],[role=alertdialog]";
const NO_MESSAGE =
  ".pilot,script,style,label,legend,button,select,textarea,table,[role=combobox],[contenteditable]";
const INLINE = "a,b,bdi,code,em,i,q,strong";
/** Beside a form, a list or a longer text is the page's content. */
const LONGEST_BESIDE = 300;

/** Returns a function that gives the messages that have appeared since: in or beside the form, or announced. */
export function watchMessages(form: HTMLFormElement): () => string[] {
  const own = form.closest(DIALOG) ?? form;
  const parent = own.parentElement;
  function texts(): Text[] {
    const beside = [...(parent?.children ?? [])].filter(
      (it) => (it.textContent ?? "").length <= LONGEST_BESIDE && !it.querySelector("li"),
    );
    return [own, ...beside, ...document.querySelectorAll(LIVE)].flatMap(textsIn);
  }
  // Text that was on the page is no news, even if it only now comes within reach.
  const before = new Map(textsIn(document.body).map((text) => [text, text.data]));

  return () => {
    // An app may leave its alert in place when a second attempt fails as the first did.
    const isAlert = (text: Text): boolean =>
      own.contains(text) && Boolean(text.parentElement?.closest("[role=alert]"));
    const news = texts().filter((text) => before.get(text) !== text.data || isAlert(text));
    const messages = [...new Set(news.map(blockOf))].map((block) =>
      textsIn(block)
        .filter((text) => blockOf(text) === block)
        .map(({ data }) => data)
        .join("")
        .replace(/\s+/g, " ")
        .trim(),
    );
    return [...new Set(messages)].filter((message) => /[\p{L}\p{N}]/u.test(message));
  };
}

/** The element that holds the whole sentence. */
function blockOf(text: Text): Element {
  let block = text.parentElement as Element;
  while (block.matches(INLINE) && block.parentElement) block = block.parentElement;
  return block;
}

function textsIn(root: Element): Text[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  for (let text = walker.nextNode(); text; text = walker.nextNode()) {
    const { parentElement } = text;
    if (parentElement && !parentElement.closest(NO_MESSAGE) && isVisible(parentElement))
      texts.push(text as Text);
  }
  return texts;
}
