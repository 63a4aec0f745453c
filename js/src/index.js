// The package in a page. index.d.ts describes it.

import { PAGE } from "./page-platform.js";
import { openOn } from "./table.js";

export { HindsolveError } from "./error.js";

/** @type {typeof import("./index.js").open} */
export const open = (table, limits) => openOn(PAGE, table, limits);
