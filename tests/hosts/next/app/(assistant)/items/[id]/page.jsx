import { setTimeout } from "node:timers/promises";
import { Item } from "../../pages";

export default async function Page({ params }) {
  const { id } = await params;
  await setTimeout(600);
  return <Item name={`Late item-${id}`} />;
}
