import { z } from "zod";
import { stored } from "./stored.js";

export const Todo = z.object({ id: z.string(), text: z.string(), done: z.boolean() });
export type Todo = z.infer<typeof Todo>;

export const todoList = stored("todos", z.array(Todo), [
  { id: "1", text: "Book the dentist", done: true },
  { id: "2", text: "Water the plants", done: false },
  { id: "3", text: "Renew passport", done: false },
  { id: "4", text: "Plan the weekend", done: false },
]);

export function add(text: string) {
  // The model has to copy an id, so it is short.
  const id = crypto.randomUUID().slice(0, 8);
  todoList.set([...todoList.get(), { id, text, done: false }]);
}

export function mark({ id }: Todo, done: boolean) {
  todoList.set(todoList.get().map((todo) => (todo.id === id ? { ...todo, done } : todo)));
}

export function remove({ id }: Todo) {
  todoList.set(todoList.get().filter((todo) => todo.id !== id));
}

/** The model reads this error, and so does the user. */
export function find(id: string): Todo {
  const todo = todoList.get().find((todo) => todo.id === id);
  if (!todo) throw new Error("That todo is not on the list.");
  return todo;
}

export function withText(todos: Todo[], text: string): Todo[] {
  return todos.filter((todo) => todo.text.toLowerCase() === text.toLowerCase());
}
