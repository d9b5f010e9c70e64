// What the rows of a list have in common, and the empty row that follows from it.
import { type Field, type Input, isInput } from "./fields.js";
import { withEntry } from "./inputs.js";

/** A row with every cell and every choice that any of these has. */
export function commonRow(rows: Field[]): Field {
  const first = rows[0] as Field;
  if (first.kind === "rows")
    return rows.find((row) => row.kind === "rows" && row.blankRow) ?? first;
  if (first.kind === "group") {
    const groups = rows.flatMap((row) => (row.kind === "group" ? row.members : []));
    const keys = new Set(groups.flatMap((members) => [...members.keys()]));
    const cells = (key: string): Field[] => groups.flatMap((members) => members.get(key) ?? []);
    return { ...first, members: new Map([...keys].map((key) => [key, commonRow(cells(key))])) };
  }
  const inputs = rows.filter(isInput);
  const cell = inputs.find(({ control }) => control) ?? first;
  const choices = inputs.flatMap((input) => input.choices ?? []);
  // Of the options with one value the last stays, so an enabled one is put last.
  const ordered = [...choices, ...choices.filter(({ disabled }) => !disabled)];
  return {
    ...cell,
    label: columnLabel(inputs),
    choices: cell.choices && [...new Map(ordered.map((it) => [it.value, it])).values()],
    isLocked: inputs.every((input) => input.isLocked),
  };
}

/** "Guest", from "Guest 1" and "Guest 2". Labels that differ in more than that name no column. */
function columnLabel(cells: Input[]): string | undefined {
  const labels = cells.flatMap(({ label }, at) =>
    label ? label.replace(new RegExp(` ?#?\\b(${at}|${at + 1})\\b`), "").trim() : [],
  );
  return new Set(labels).size === 1 ? labels[0] || undefined : undefined;
}

export function blankOf(field: Field): Field {
  if (field.kind === "rows") return { ...field, rows: [] };
  if (field.kind === "group") {
    return {
      ...field,
      members: new Map([...field.members].map(([key, it]) => [key, blankOf(it)])),
    };
  }
  const { control, blank } = field;
  // A control with no value would take that of the default row at its place.
  const value = control ? blank : undefined;
  return { ...withEntry(field, value), value, control: control && { ...control, elements: [] } };
}
