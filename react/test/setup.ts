import { cleanup } from "@testing-library/react";
import { afterEach, vi } from "vitest";

// jsdom has the element but not its methods. The browser tests cover the real ones.
if (typeof HTMLDialogElement !== "undefined") {
  HTMLDialogElement.prototype.showModal = function () {
    this.open = true;
  };
  HTMLDialogElement.prototype.close = function () {
    this.open = false;
  };
}

afterEach(() => {
  cleanup();
  vi.useRealTimers();
  globalThis.window?.localStorage.clear();
  globalThis.window?.sessionStorage.clear();
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});
