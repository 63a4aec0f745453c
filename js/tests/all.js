// Every test in one process, so that they share the installed package, the tables, the host and the browser.

import "./answers.test.js";
import "./failures.test.js";
import "./hosts.test.js";
import "./pages.test.js";
import "./site.test.js";
