import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Copilot } from "./copilot.js";
import { Items } from "./items.js";
import { api, queryClient, setSession, useSession } from "./session.js";
import { SignIn } from "./sign-in.js";
import "./style.css";

function App() {
  const session = useSession();
  if (!session) return <SignIn />;
  const signOut = () => api("DELETE", "/token").finally(() => setSession(null));
  return (
    <>
      <main>
        <header>
          <h1>{session.name}’s items</h1>
          <button type="button" onClick={signOut}>
            Sign out
          </button>
        </header>
        <Items />
      </main>
      <Copilot userId={session.user_id} />
    </>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
