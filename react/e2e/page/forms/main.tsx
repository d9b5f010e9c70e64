// Forms as apps build them. The query's `form` chooses one.
import { query } from "../query.js";
import { Controlled } from "./controlled.js";
import { show } from "./frame.js";
import { Member } from "./member.js";
import { Native } from "./native.js";
import { Profile } from "./profile.js";
import { Rows } from "./rows.js";

const forms = {
  native: Native,
  controlled: Controlled,
  member: Member,
  profile: Profile,
  rows: Rows,
};
const Chosen = forms[query.get("form") as keyof typeof forms];
show(<Chosen />);
