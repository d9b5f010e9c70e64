/** Each of `others` takes one item with the same key away. */
export function without<Item>(
  items: Item[],
  others: Item[],
  keyOf: (item: Item) => string = String,
): Item[] {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyOf(item);
    const count = counts.get(key) ?? 0;
    counts.set(key, count - 1);
    return count <= 0;
  });
}
