import { usePilotAction, usePilotState } from "@agentickit-pai/react";
import { useState } from "react";
import { z } from "zod";
import { Card } from "./card.js";

const Todo = z.object({ id: z.int(), text: z.string(), done: z.boolean() });
type Todo = z.infer<typeof Todo>;

const parameters = z.object({ text: z.string().trim().min(1) });
const NOT_FOUND = { ok: false, reason: "That todo is not on the list." };

const STARTING: Todo[] = [
  { id: 1, text: "Book the dentist", done: true },
  { id: 2, text: "Water the plants", done: false },
  { id: 3, text: "Renew passport", done: false },
  { id: 4, text: "Plan the weekend", done: false },
];

export function Todos() {
  const [todos, setTodos] = useState(STARTING);

  const add = (text: string) =>
    setTodos([...todos, { id: (todos.at(-1)?.id ?? 0) + 1, text, done: false }]);
  const mark = (todo: Todo, done: boolean) =>
    setTodos(todos.map((other) => (other === todo ? { ...todo, done } : other)));
  const remove = (todo: Todo) => setTodos(todos.filter((other) => other !== todo));

  function find(text: string) {
    const matches = todos.filter((todo) => todo.text.toLowerCase() === text.toLowerCase());
    return matches.find((todo) => !todo.done) ?? matches[0];
  }

  usePilotState({
    name: "todos",
    description: "The todo list.",
    value: todos,
    schema: z.array(Todo),
  });

  usePilotAction({
    name: "add_todo",
    description: "Add a todo to the list.",
    parameters,
    handler({ text }) {
      add(text);
      return { added: text };
    },
  });

  usePilotAction({
    name: "complete_todo",
    description: "Mark a todo as done.",
    parameters,
    handler({ text }) {
      const todo = find(text);
      if (!todo) return NOT_FOUND;
      mark(todo, true);
      return { done: todo.text };
    },
  });

  usePilotAction({
    name: "delete_todo",
    description: "Delete a todo from the list.",
    parameters,
    mutating: true,
    handler({ text }) {
      const todo = find(text);
      if (!todo) return NOT_FOUND;
      remove(todo);
      return { deleted: todo.text };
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
        action={(form) => {
          const input = parameters.safeParse(Object.fromEntries(form));
          if (input.success) add(input.data.text);
        }}
      >
        <input name="text" aria-label="New todo" placeholder="New todo" autoComplete="off" />
        <button type="submit">Add</button>
      </form>
    </Card>
  );
}
