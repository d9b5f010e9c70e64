import type { UIMessage } from "ai";
import { filesOf, isStoredFile } from "../history.js";

/** The files of one stored chat. Each crosses the network once. */
export class StoredFiles {
  readonly #fetch: (url: string) => Promise<string>;
  readonly #fetched = new Map<string, Promise<string>>();
  /** The endpoint's URL for each data URL that this page sent. */
  readonly #uploaded = new Map<string, string>();

  constructor(fetch: (url: string) => Promise<string>) {
    this.#fetch = fetch;
  }

  read(url: string): Promise<string> {
    const file = this.#fetched.get(url) ?? this.#fetch(url);
    this.#fetched.set(url, file);
    file.catch(() => this.#fetched.delete(url));
    return file;
  }

  /** Learns the endpoint's URLs from its copy of a message that the page sent. */
  learn(sent: UIMessage, stored: UIMessage): void {
    const files = filesOf(stored);
    filesOf(sent).forEach(({ url }, at) => {
      const storedUrl = files[at]?.url;
      if (storedUrl && isStoredFile(storedUrl)) this.#uploaded.set(url, storedUrl);
    });
  }

  /** The message without the bytes that the endpoint has. */
  byReference(message: UIMessage): UIMessage {
    const parts = message.parts.map((part) =>
      part.type === "file" ? { ...part, url: this.#uploaded.get(part.url) ?? part.url } : part,
    );
    return { ...message, parts };
  }
}
