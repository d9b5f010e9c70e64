/** Random choices that are the same in every run. */
export function seeded(seed: number) {
  let state = seed;
  const below = (limit: number): number => {
    state = (state * 48271) % 2147483647;
    return Math.floor((state / 2147483647) * limit);
  };
  const pick = <Item>(items: Item[]): Item => items[below(items.length)] as Item;
  return { below, pick };
}
