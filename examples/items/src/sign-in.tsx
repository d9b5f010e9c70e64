import { useMutation } from "@tanstack/react-query";
import { api, type Session, setSession } from "./session.js";

export function SignIn() {
  const { mutate, error } = useMutation({
    mutationFn: ({ path, form }: { path: string; form: FormData }) =>
      api<Session>("POST", path, Object.fromEntries(form)),
    onSuccess: setSession,
  });
  return (
    <main>
      <h1>Items</h1>
      <form className="sign-in" action={(form) => mutate({ path: "/token", form })}>
        <label>
          Name <input name="name" autoComplete="username" required maxLength={100} />
        </label>
        <label>
          Password <input name="password" type="password" required minLength={8} maxLength={200} />
        </label>
        <button type="submit">Sign in</button>
        <button type="submit" formAction={(form) => mutate({ path: "/users", form })}>
          Create an account
        </button>
      </form>
      {error && <p role="alert">{error.message}</p>}
    </main>
  );
}
