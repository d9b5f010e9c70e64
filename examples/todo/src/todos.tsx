import { usePilotAction, usePilotState } from "@agentickit-pai/react";
import { z } from "zod";
import { Card } from "./card.js";
import { useStored } from "./stored.js";
import { add, find, mark, remove, Todo, todoList } from "./todo-list.js";

const byText = z.object({ text: z.string().trim().min(1) });
// Two todos can have the same text.
const byId = z.object({ id: z.string().describe("The todo's id in the list.") });

export function Todos() {
  const todos = useStored(todoList);

  usePilotState({
    name: "todos",
    description: "The todo list.",
    value: todos,
    schema: z.array(Todo),
  });

  usePilotAction({
    name: "add_todo",
    description: "Add a todo to the list.",
    parameters: byText,
    handler({ text }) {
      add(text);
      return `"${text}" was added to the list.`;
    },
  });

  usePilotAction({
    name: "complete_todo",
    description: "Mark a todo as done.",
    parameters: byId,
    handler({ id }) {
      const todo = find(id);
      mark(todo, true);
      return `"${todo.text}" is marked as done.`;
    },
  });

  usePilotAction({
    name: "delete_todo",
    description: "Delete a todo from the list.",
    parameters: byId,
    // An action with a preview asks first. This one shows the todo that the id stands for.
    preview({ id }) {
      const { text, done } = find(id);
      return { text, done, id };
    },
    handler({ id }) {
      const todo = find(id);
      remove(todo);
      return `"${todo.text}" was deleted.`;
    },
  });

  return (
    <Card title="Todos" uses="usePilotAction">
      <ul className="todos">
        {todos.map((todo) => (
          <li key={todo.id}>
            <label>
              <input type="checkbox" checked={todo.done} onChange={() => mark(todo, !todo.done)} />
              <span>{todo.text}</span>
            </label>
            <button type="button" aria-label={`Remove ${todo.text}`} onClick={() => remove(todo)}>
              ×
            </button>
          </li>
        ))}
      </ul>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          const input = byText.safeParse(Object.fromEntries(new FormData(event.currentTarget)));
          if (input.success) add(input.data.text);
          event.currentTarget.reset();
        }}
      >
        <input name="text" aria-label="New todo" placeholder="New todo" autoComplete="off" />
        <button type="submit">Add</button>
      </form>
    </Card>
  );
}
