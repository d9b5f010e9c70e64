import { usePilotAction, usePilotState } from "@agentickit-pai/react";
import { useEffect, useState } from "react";
import { z } from "zod";
import { Card } from "./card.js";

const Theme = z.enum(["system", "light", "dark"]);
const ACCENTS = ["indigo", "teal", "amber", "rose"];

export function Preferences() {
  const [theme, setTheme] = useState<z.infer<typeof Theme>>("system");
  const [accent, setAccent] = useState("indigo");

  useEffect(() => {
    Object.assign(document.documentElement.dataset, { theme, accent });
  }, [theme, accent]);

  usePilotState({
    name: "theme",
    description: "Whether the page is light or dark.",
    value: theme,
    schema: Theme,
    setValue: setTheme,
  });

  usePilotAction({
    name: "pick_accent",
    description: "Let the user pick an accent colour.",
    parameters: z.object({}),
    renderAndWait: ({ respond, cancel }) => (
      <div className="picker">
        <Swatches
          current={accent}
          onPick={(picked) => {
            setAccent(picked);
            respond({ user_picked: picked });
          }}
        />
        <button type="button" onClick={() => cancel()}>
          Cancel
        </button>
      </div>
    ),
  });

  return (
    <Card title="Preferences" uses="usePilotState">
      <div className="row">
        <fieldset className="themes" aria-label="Theme">
          {Theme.options.map((name) => (
            <button
              key={name}
              type="button"
              aria-pressed={name === theme}
              onClick={() => setTheme(name)}
            >
              {name}
            </button>
          ))}
        </fieldset>
        <Swatches current={accent} onPick={setAccent} />
      </div>
    </Card>
  );
}

function Swatches({ current, onPick }: { current: string; onPick: (accent: string) => void }) {
  return (
    <fieldset className="swatches" aria-label="Accent colour">
      {ACCENTS.map((name) => (
        <button
          key={name}
          type="button"
          title={name}
          aria-label={name}
          aria-pressed={name === current}
          data-accent={name}
          onClick={() => onPick(name)}
        />
      ))}
    </fieldset>
  );
}
