import { useMutation, useQuery } from "@tanstack/react-query";
import { api, queryClient } from "./session.js";

interface Item {
  id: string;
  title: string;
  note: string;
}

export function Items() {
  const items = useQuery({ queryKey: ["items"], queryFn: () => api<Item[]>("GET", "/items") });
  const write = useMutation({
    mutationFn: (request: Parameters<typeof api>) => api(...request),
    onSettled: () => queryClient.invalidateQueries({ queryKey: ["items"] }),
  });
  const error = write.error ?? items.error;
  return (
    <>
      <form action={(form) => write.mutate(["POST", "/items", Object.fromEntries(form)])}>
        <input name="title" aria-label="New item" placeholder="New item" required maxLength={100} />
        <button type="submit">Add</button>
      </form>
      {error && <p role="alert">{error.message}</p>}
      {items.data?.length === 0 && <p>No items yet. Add one, or ask the assistant to.</p>}
      <ul aria-label="Items">
        {items.data?.map(({ id, title, note }) => (
          <li key={id}>
            <span>
              <b>{title}</b> {note}
            </span>
            <button
              type="button"
              aria-label={`Delete ${title}`}
              onClick={() => write.mutate(["DELETE", `/items/${id}`])}
            >
              Delete
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
