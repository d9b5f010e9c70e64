import { usePilotAction, usePilotRenderer } from "@agentickit-pai/react";
import { z } from "zod";
import { useStored } from "./stored.js";
import { add, todoList, withText } from "./todo-list.js";

const parameters = z.object({ items: z.array(z.string()).min(1) });

/** A tool whose calls the chat draws as a component. */
export function Ideas() {
  usePilotAction({
    name: "suggest_todos",
    description: "Show the user your ideas for todos.",
    parameters,
    handler: () => "The ideas are shown above, each with a button to add it.",
  });

  usePilotRenderer<z.infer<typeof parameters>>({
    name: "suggest_todos",
    render: ({ status, input }) => status === "done" && <IdeaList ideas={input.items} />,
  });

  return null;
}

function IdeaList({ ideas }: { ideas: string[] }) {
  // Each button follows the list, so it is still right in a chat that is opened next week.
  const todos = useStored(todoList);
  return (
    <ul className="ideas" aria-label="Ideas">
      {[...new Set(ideas.map((idea) => idea.trim()).filter(Boolean))].map((idea) => {
        const isListed = withText(todos, idea).length > 0;
        return (
          <li key={idea}>
            <span>{idea}</span>
            <button type="button" aria-disabled={isListed} onClick={() => isListed || add(idea)}>
              {isListed ? "On your list" : "Add"}
            </button>
          </li>
        );
      })}
    </ul>
  );
}
