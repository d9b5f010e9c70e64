"use client";

import { useEffect } from "react";

/** Tells the tests that the page takes clicks and keys, which it does not while it is only the server's HTML. */
export function Hydrated() {
  useEffect(() => void document.body.toggleAttribute("data-hydrated", true), []);
  return null;
}
