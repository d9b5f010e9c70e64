import { usePilotState } from "@agentickit-pai/react";
import { useEffect, useState } from "react";
import { Card } from "./card.js";
import { Member, readMembers, removeMember, useMembers } from "./member-list.js";

/** The server's data, which its `share_list` and `unshare_list` tools change. */
export function Members() {
  const members = useMembers();
  const [hasFailed, setFailed] = useState(false);

  usePilotState({
    name: "members",
    description: "Who the list is shared with.",
    value: members,
    schema: Member.array(),
  });

  useEffect(() => {
    readMembers();
    // Another tab may have changed them.
    window.addEventListener("focus", readMembers);
    return () => window.removeEventListener("focus", readMembers);
  }, []);

  return (
    <Card title="Shared with" uses="requires_approval">
      <ul className="members">
        <li>You</li>
        {members.map(({ email, can_edit }) => (
          <li key={email}>
            {email} <small>{can_edit ? "can edit" : "can view"}</small>
            <button
              type="button"
              aria-label={`Remove ${email}`}
              onClick={async () => setFailed(!(await removeMember(email)))}
            >
              ×
            </button>
          </li>
        ))}
      </ul>
      {hasFailed && <p role="alert">That member was not removed. Try again.</p>}
    </Card>
  );
}
