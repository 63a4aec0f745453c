// Every browser test in one process, so that they share the tables, the server and the browser.

import "./games.test.js";
import "./controls.test.js";
import "./failures.test.js";
import "./files.test.js";
import "./pieces.test.js";
import "./sizes.test.js";
