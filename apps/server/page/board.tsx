import { ask } from "./requests.ts";

// Bull Board goes on showing its last data when the login ends. Asking for anything brings up the login instead.
setInterval(() => void (document.hidden || ask("/session").catch(() => {})), 3000);
