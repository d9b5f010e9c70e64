// Keeps an open question with its controls, while the page renders, sorts and removes them.
import type { Cell } from "../core/cell.js";
import type { Obstacle, Prompt } from "../core/prompt.js";
import { outline } from "./outline.js";
import { Reading } from "./reading.js";
import type { Control } from "./walk.js";

const FOLLOW_MS = 200;
/** A question may be open for hours, so following a large page takes at most this share of the time. */
const SHARE_OF_TIME = 0.05;

export class Question {
  /** The controls of the newest question, as they were when it was put. */
  #asked = new Map<number, { control: Control; row: string[] }>();
  #recent: { reading: Reading; until: number } | undefined;

  constructor(
    prompt: Cell<Prompt | undefined>,
    refsOf: (name: string, input: unknown) => number[],
  ) {
    let stop: (() => void) | undefined;
    prompt.subscribe(() => {
      stop?.();
      const open = prompt.get();
      const refs = open?.kind === "confirm" ? refsOf(open.name, open.given) : [];
      stop = refs.length > 0 ? this.#follow(refs) : undefined;
    });
  }

  /** Called when a question is put. Its result tells whether a control has gone by then. */
  watch(refs: number[]): () => Obstacle | undefined {
    const reading = new Reading();
    this.#recent = undefined;
    this.#asked = new Map();
    for (const ref of refs) {
      const control = reading.control(ref);
      if (control) this.#asked.set(ref, { control, row: reading.identities.rowOf(control) });
    }
    const present = [...this.#asked.keys()];
    return () => (this.areThere(present) ? undefined : "screenChanged");
  }

  areThere(refs: number[]): boolean {
    const reading = this.#reading();
    return refs.every((ref) => this.control(reading, ref));
  }

  /** Under a question a row may change and keep its first text. The question is then put again. */
  control(reading: Reading, ref: number): Control | undefined {
    const exact = reading.control(ref);
    const asked = this.#asked.get(ref);
    if (exact || !asked) return exact;
    const { element, name } = asked.control;
    const control = reading.page.controls.find((it) => it.element === element && !it.isOutOfReach);
    if (control?.name !== name) return undefined;
    const row = reading.identities.rowOf(control);
    return row[0] === asked.row[0] && row.join() !== asked.row.join() ? control : undefined;
  }

  #reading(): Reading {
    const start = performance.now();
    if (this.#recent && start < this.#recent.until) return this.#recent.reading;
    const reading = new Reading();
    this.#recent = { reading, until: start + (performance.now() - start) / SHARE_OF_TIME };
    return reading;
  }

  #follow(refs: number[]): () => void {
    const outlined = new Map<HTMLElement, () => void>();
    const show = (elements: HTMLElement[]): void => {
      for (const [element, stop] of outlined) {
        if (elements.includes(element)) continue;
        stop();
        outlined.delete(element);
      }
      for (const element of elements)
        if (!outlined.has(element)) outlined.set(element, outline(element));
    };
    const follow = (): void => {
      const reading = this.#reading();
      show(refs.flatMap((ref) => this.control(reading, ref)?.element ?? []));
    };
    const timer = setInterval(follow, FOLLOW_MS);
    follow();
    return () => {
      clearInterval(timer);
      show([]);
    };
  }
}
