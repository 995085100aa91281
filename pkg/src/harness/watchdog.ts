// Cleans up if faultlens is killed, which it learns from the end of its input. The entry of a bundle.
import { clearAway } from "./clean-up.ts";

process.stdin.resume().on("end", () => clearAway(process.argv[2] ?? ""));
