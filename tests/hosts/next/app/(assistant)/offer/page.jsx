import { setTimeout } from "node:timers/promises";
import { redirect } from "next/navigation";
import { connection } from "next/server";

export default async function Offer() {
  await connection();
  await setTimeout(400);
  redirect("/items/2");
}
