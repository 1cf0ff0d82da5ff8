// Makes docs/view.png from the example store.

import { join } from "node:path";
import { launch } from "./browser.js";
import { exampleStore, ROOT } from "./stores.js";

const browser = await launch();
const viewport = { width: 1440, height: 810 };
const page = await browser.newPage({ viewport, deviceScaleFactor: 1.5 });
await page.goto(`${exampleStore().view()}#/entry/gateway-a?depth=3`);
await page.screenshot({ path: join(ROOT, "docs/view.png") });
await browser.close();
