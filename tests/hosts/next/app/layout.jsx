import "./globals.css";
import { Hydrated } from "./hydrated";

export const metadata = { title: "Packing" };

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>{children}<Hydrated /></body>
    </html>
  );
}
