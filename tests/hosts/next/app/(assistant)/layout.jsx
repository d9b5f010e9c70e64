import { Assistant } from "../assistant";
import { Routes } from "./routes";

export default function Layout({ children }) {
  return (
    <Assistant>
      <Routes />
      <main className="space-y-4 p-8">{children}</main>
    </Assistant>
  );
}
