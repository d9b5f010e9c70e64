// The screen of one chat: its state, its four tools, and the outline while a question is open.
import type { UIMessage } from "ai";
import type { Chat } from "../core/chat.js";
import { isSameJson } from "../core/json-text.js";
import type { NamedState, Report, Tool } from "../core/offer.js";
import { previewOf } from "../core/shown.js";
import { pause } from "../navigation/settle.js";
import { effectOf, isSafe } from "./effects.js";
import { Fill } from "./fill.js";
import { highestUsed, lastRequest, nextRequest, turnOf } from "./history.js";
import { holdingWrites } from "./hold.js";
import { Numbers } from "./numbers.js";
import { outline } from "./outline.js";
import { FIELDS, FIND, type Fields, REF, type Ref, refsIn } from "./parameters.js";
import { needsConsent, press, pressPreview, whyNot } from "./press.js";
import { Question } from "./question.js";
import { Reading } from "./reading.js";
import { refused } from "./reports.js";
import { quoted, type View } from "./text.js";
import type { Control } from "./walk.js";

const POINT_MS = 4000;
const ABOUT =
  "The page that the user sees. A control has its number in brackets. Use it only where no other tool does the job.";

export class Screen {
  readonly tools: Tool[] = [this.#read(), this.#point(), this.#fill(), this.#press()];
  readonly #chat: Chat;
  readonly #question: Question;
  /** A search lasts for one turn, on one page. */
  #view: (View & { during: string }) | undefined;

  constructor(chat: Chat) {
    this.#chat = chat;
    this.#question = new Question(chat.prompt, (name, input) =>
      this.#owns(name) ? refsIn(input) : [],
    );
  }

  /** It is read for each request, and at no other time. */
  state(): NamedState {
    const { identities, writer } = new Reading();
    const numbers = new Numbers(highestUsed(this.#messages));
    const value = writer.write(this.#currentView, (control) =>
      numbers.give(identities.keyOf(control)),
    );
    numbers.save(nextRequest(this.#messages));
    return { name: "screen", state: { description: ABOUT, value } };
  }

  #read(): Tool {
    return {
      name: "screen_read",
      description:
        "Only for a screen that ends with 'The page is cut': find text in the rest, or read on.",
      label: "screenRead",
      parameters: FIND,
      caption: ({ find }: Partial<View>) =>
        find ? { verb: "Find", name: find } : { verb: "Read", name: "" },
      run: async (input: Partial<View>) => {
        const { writer } = new Reading();
        const last = this.#currentView;
        const find = input.find?.trim() || undefined;
        const goesOn = (!find || find === last.find) && !writer.cut(last).isLast;
        const view = goesOn ? { ...last, part: last.part + 1 } : { find, part: 0 };
        const { found } = writer.cut(view);
        this.#view = { ...view, during: this.#turnAndPage };
        if (find)
          return {
            result: {
              message: found
                ? `${found} lines have it. Look at the screen.`
                : "The page has no such text.",
            },
          };
        return {
          result: {
            message: goesOn
              ? "The screen now shows the next part."
              : "There is no more. The screen shows the page from its start.",
          },
        };
      },
    };
  }

  #point(): Tool {
    return {
      ...this.#onControl("Point"),
      name: "screen_point",
      description: "Show the user where a control is. It changes nothing.",
      label: "screenPoint",
      run: async ({ ref }: Ref) => {
        const control = new Reading().control(ref);
        if (!control) return refused("screenChanged");
        void pause(POINT_MS).then(outline(control.element));
        return { result: { message: `${quoted(control.name)} is outlined.` } };
      },
    };
  }

  #fill(): Tool {
    const plan = ({ fields }: Fields, isAsked = false): Fill => {
      const reading = new Reading();
      return new Fill(
        reading,
        fields.map(({ ref, value }) => ({ control: this.#find(reading, ref, isAsked), value })),
      );
    };
    return {
      ...this.#onControl("Fill"),
      name: "screen_fill",
      description:
        'Type in, choose or tick fields that are on the screen, as in {"fields": [{"ref": 4, "value": "Blue"}]}. It does not submit their form.',
      label: "screenFill",
      parameters: FIELDS,
      caption: (input: Fields) => ({ verb: "Fill", name: plan(input).names.join(", ") }),
      secrets: (input: Fields) => plan(input).secrets,
      asks: (input: Fields) => plan(input).needsConsent,
      preview: (input: Fields) => plan(input, true).preview,
      run: async (input: Fields, approved, ask) => {
        const fill = plan(input, approved !== undefined);
        if (!isAgreed(approved, fill.needsConsent, fill.preview)) return refused("screenChanged");
        const act = () => fill.run(this.#chat.rendered);
        if (approved !== undefined) return act();
        const reading = new Reading();
        const elements = refsIn(input).flatMap((ref) => reading.control(ref)?.element ?? []);
        if (elements.every(isSafe)) return act();
        const preview = { values: (fill.preview as { after: object }).after };
        return holdingWrites({ preview, elements, turn: turnOf(this.#messages) }, ask, act);
      },
    };
  }

  #press(): Tool {
    return {
      ...this.#onControl("Press"),
      name: "screen_press",
      description:
        "Press a button, or open a link or a tab. The user is asked first if it changes anything.",
      label: "screenPress",
      asks: ({ ref }: Ref) => {
        const control = new Reading().control(ref);
        return control !== undefined && !whyNot(control) && needsConsent(control);
      },
      preview: ({ ref }: Ref) => {
        const reading = new Reading();
        const control = this.#find(reading, ref, true);
        return control && pressPreview(reading, control);
      },
      run: async ({ ref }: Ref, approved, ask): Promise<Report> => {
        const reading = new Reading();
        const control = this.#find(reading, ref, approved !== undefined);
        if (!control) return refused("screenChanged");
        const reason = whyNot(control);
        if (reason) return refused(reason);
        const preview = pressPreview(reading, control);
        if (!isAgreed(approved, needsConsent(control), preview)) return refused("screenChanged");
        const act = () => press(reading, control, this.#chat.rendered);
        // A yes to leaving some typing behind is no yes to a write.
        if (effectOf(control) === "act" || isSafe(control.element)) return act();
        return holdingWrites(
          { preview, elements: [control.element], turn: turnOf(this.#messages) },
          ask,
          act,
        );
      },
    };
  }

  /** What the tools that take numbers have in common. */
  #onControl(verb: "Point" | "Fill" | "Press"): Omit<Tool, "name" | "description"> {
    return {
      parameters: REF,
      takesFocus: true,
      caption: ({ ref }: Ref) => ({ verb, name: new Reading().control(ref)?.name ?? "" }),
      watchObstacles: (input) => this.#question.watch(refsIn(input)),
      // In another tab the same number is another control. A question waits for the page that it is about.
      canTakeOver: (input, wasAsked) =>
        new Numbers().wentWith(lastRequest(this.#messages)) &&
        (!wasAsked || this.#question.areThere(refsIn(input))),
    };
  }

  #find(reading: Reading, ref: number, isAsked: boolean): Control | undefined {
    return isAsked ? this.#question.control(reading, ref) : reading.control(ref);
  }

  #owns(name: string): boolean {
    return this.tools.some((tool) => tool.name === name);
  }

  get #messages(): UIMessage[] {
    return this.#chat.conversation?.now.messages ?? [];
  }

  get #turnAndPage(): string {
    return `${turnOf(this.#messages)} ${location.href}`;
  }

  get #currentView(): View {
    return this.#view?.during === this.#turnAndPage ? this.#view : { part: 0 };
  }
}

/** The page may have changed while the call was being claimed, which is after the user's yes. */
function isAgreed(approved: unknown, needsConsent: boolean, preview: unknown): boolean {
  return approved === undefined ? !needsConsent : isSameJson(approved, previewOf(preview));
}
