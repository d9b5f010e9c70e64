import { config } from "zod/v4/core";

// Zod tries `new Function` for its first object schema, which a Content Security Policy reports.
config({ jitless: true });
