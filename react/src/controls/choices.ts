// Finds the option that the model means, and lists the options for it.
import type { Choice, Traits } from "./traits.js";

const MOST_LISTED = 25;
const LONGEST_LABEL = 60;

export function enabledChoices({ choices = [] }: Traits): Choice[] {
  return choices.filter(({ value, disabled }) => !disabled && value !== "");
}

/** The one option that fits best. `name` is the field's, which a model may add: "high priority". */
export function findChoice(traits: Traits, given: unknown, name: string): Choice | undefined {
  if (typeof given === "object") return undefined;
  const text = String(given);
  const said = words(text);
  const ownWords = words(`${name} ${traits.label ?? ""}`).split(" ");
  const rest = said
    .split(" ")
    .filter((word) => !ownWords.includes(word))
    .join(" ");
  const names = ({ value, label = "" }: Choice): string[] => [words(String(value)), words(label)];
  const tests: ((choice: Choice) => boolean)[] = [
    ({ value }) => String(value) === text,
    ({ label }) => label === text,
    (choice) => said !== "" && [...names(choice), names(choice).join(" ")].includes(said),
    (choice) => rest !== "" && names(choice).includes(rest),
    // Only a label's opening words count, since "urgent" is also in "Not urgent".
    ({ label = "" }) => rest !== "" && words(label).startsWith(`${rest} `),
  ];
  // A disabled option takes part, so that its name is not taken for another's.
  const choices = traits.choices ?? [];
  const [found, ...others] = tests.map((test) => choices.filter(test)).find((it) => it[0]) ?? [];
  const isOnly = others.every(({ value }) => value === found?.value);
  return isOnly && !found?.disabled ? found : undefined;
}

/** Of a long list, those that are most like `given` come first. */
export function listChoices(traits: Traits, given: unknown = ""): string {
  const choices = enabledChoices(traits);
  const stems = typeof given === "string" ? (words(given).match(/\S{3}/g) ?? []) : [];
  const likeness = ({ value, label }: Choice): number => {
    const text = words(`${value} ${label ?? ""}`);
    return stems.filter((stem) => text.includes(stem)).length;
  };
  const listed =
    choices.length > MOST_LISTED
      ? choices
          .map((choice) => ({ choice, score: likeness(choice) }))
          .sort((one, other) => other.score - one.score)
          .slice(0, MOST_LISTED)
          .map(({ choice }) => choice)
      : choices;
  const more = choices.length - listed.length;
  return [...listed.map(describeChoice), ...(more > 0 ? [`and ${more} more, by name`] : [])].join(
    ", ",
  );
}

function describeChoice({ value, label }: Choice): string {
  const text = String(value);
  const saysMore = label && words(label) !== words(text);
  return saysMore ? `${text} (${shorten(label, LONGEST_LABEL)})` : asItem(text);
}

/** In a list, "Paris, Texas" must not read as two. */
export function asItem(text: string): string {
  return text.includes(", ") ? `"${text}"` : text;
}

export function shorten(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length).join("")}…` : text;
}

/** Without case, accents, emoji and separators. Signs stay, since "A+" is not "A-". */
export function words(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|\ufe0f/g, "")
    .toLowerCase()
    .replace(/(?<=\p{L})-(?=\p{L})|[\s_(),:;/"\p{So}]/gu, " ")
    .replace(/ +/g, " ")
    .trim();
}
