import { draft } from "./draft.js";
import { useMembers } from "./member-list.js";
import { storedTheme } from "./preferences.js";
import { useStored } from "./stored.js";
import prompts from "./suggestions.json";
import { todoList, withText } from "./todo-list.js";

/** The suggestions that have something to do on the page as it is now. */
export function useSuggestions(): string[] {
  const todos = useStored(todoList);
  const theme = useStored(storedTheme);
  const { values } = useStored(draft);
  const members = useMembers();

  const has = (text: string) => withText(todos, text).length > 0;
  const isOpen = (text: string) => withText(todos, text).some((todo) => !todo.done);
  const isDark =
    theme === "system" ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark";

  // Short ones are beside long ones, so that they fill few rows.
  return [
    prompts.addMilk,
    prompts.tips,
    prompts.ideas,
    members.some(({ email }) => email === "sam@example.com") ? prompts.unshare : prompts.share,
    isOpen("Water the plants")
      ? prompts.completePlants
      : isOpen("Buy milk") && prompts.completeMilk,
    isDark ? prompts.light : prompts.dark,
    has("Renew passport") ? prompts.deletePassport : has("Buy milk") && prompts.deleteMilk,
    prompts.accent,
    Object.values(values).every((text) => text.trim()) ? prompts.submit : prompts.fill,
  ].filter((prompt) => prompt !== false);
}
