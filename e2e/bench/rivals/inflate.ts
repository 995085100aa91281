/** The floor: unpacks the files and looks at none of them. */
import { gunzipSync } from "node:zlib";
import { neededMembers } from "./members.ts";

let bytes = 0;
for (const packed of Object.values(neededMembers(process.argv[2]!))) bytes += gunzipSync(packed).length;
console.log(bytes);
