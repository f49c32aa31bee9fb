import { join } from "node:path";
import { ASK, FILES, FIX, SCRIPT } from "../demo/sample.ts";
import { call, hang, say, scriptedModel, together } from "../support/model.ts";
import { repository } from "../support/scratch.ts";
import { makeXone, shell } from "../support/xone.ts";

const CART = `export function total(items, discount = 0) {
  // Prices are in cents.
  let sum = 0;
  for (const item of items) sum += item.price * item.count;
  return sum - sum * discount;
}
`;

const SHOP = { "src/cart.js": CART, "xone.toml": 'checks = ["node --check src/cart.js"]\n' };

const write = (path, content) => call("write", { path, content });

const ROUNDING = [
  call("read", { path: "src/cart.js" }),
  call("edit", { path: "src/cart.js", old: "sum - sum * discount", new: "Math.round(sum * (1 - discount))" }),
  write("docs/prices.md", "# Prices\n\nA total is rounded **once**, after the discount.\n"),
  say("`total()` now rounds once, after the discount."),
];

const EXPORT = [
  together(
    say(
      '## Plan\n\n1. Read how totals are made\n2. Add `toCsv()`, quoting **every** field\n\n```js\nconst row = (fields) => fields.map(quote).join(",");\n```',
    ),
    call("read", { path: "src/cart.js" }),
  ),
  together(call("grep", { pattern: "orders" }), call("read", { path: "src/orders.js" })),
  together(
    say("There is no orders module yet, so I start one."),
    write("src/orders.js", "export const orders = [];\n"),
  ),
  hang(),
];

/** A daemon after a night's work, with a task in every state. The model is scripted. */
export async function night(t, config = {}) {
  const steps = [
    ...SCRIPT,
    ...ROUNDING,
    write("src/tax.js", "export const RATE = 0.2;\n"),
    say("The rate is now in `src/tax.js`."),
    ...EXPORT,
  ];
  const model = await scriptedModel(t, steps);
  const xone = makeXone(t, {
    agent: "scripted",
    repairs: 1,
    ...config,
    agents: {
      scripted: model.agent("openai-compatible", { retries: 0 }),
      script: shell("echo 'Rewriting src/cart.js'; echo 'class Cart {' > src/cart.js; echo 'All done.'"),
    },
  });
  await xone.start();
  const project = (name, files) => repository(files, { folder: join(xone.env.HOME, "src", name) });
  const [slug, shop] = [project("slug", FILES), project("shop", SHOP)];

  await xone.finish(slug, FIX, { title: "Keep accented letters in slugs" });
  await xone.finish(slug, ASK, { title: "Limit the length of a slug" });
  await xone.finish(shop, "Round the cart's total after the discount");
  await xone.finish(shop, "Move the tax rate to its own module", { judge: "none" });
  await xone.finish(shop, "Turn the cart into a class", { agent: "script" });
  await xone.call("stack.get", { wait: true });
  await xone.add(shop, "Export orders as CSV\n\nQuote every field, and keep the order of the columns.");
  for (const brief of [
    "Show the stock level on a product's page",
    "Retry a payment that timed out",
    "Drop the old coupon table",
  ]) {
    await xone.add(shop, brief);
  }
  await xone.call("task.discard", { id: 9 });
  await xone.when(6, () => model.requests.length === steps.length);
  return xone;
}

/** Every view of the night's board: its name, its address, a text that shows it has loaded, and what to do first. */
export const VIEWS = [
  ["board", "/", "Limit the length"],
  ["evidence", "/tasks/1/evidence", "Claimed by the agent"],
  ["question", "/tasks/2/evidence", "Not checked"],
  ["failure", "/tasks/5/evidence", "Not checked"],
  ["transcript", "/tasks/1/transcript", "says pass"],
  ["live", "/tasks/6/transcript", "so I start one", (page) => page.getByRole("button", { name: /^write/ }).click()],
  ["diff", "/tasks/3/diff", "Math", comment],
  ["timeline", "/tasks/1/timeline", "normalize"],
  [
    "add",
    "/",
    "Limit the length",
    (page) => page.keyboard.press("n").then(() => page.getByText("More choices").click()),
  ],
  ["edit", "/tasks/7/evidence", "Nothing yet", (page) => page.getByRole("button", { name: "Edit" }).click()],
  ["shortcuts", "/", "Limit the length", (page) => page.keyboard.press("?")],
  ["morning", "/morning", "and pass"],
  [
    "land",
    "/morning",
    "and pass",
    (page) =>
      page
        .getByRole("button", { name: "Land 2 tasks" })
        .click()
        .then(() => page.getByRole("dialog").waitFor()),
  ],
  ["discarded", "/discarded", "coupon"],
];

async function comment(page) {
  await page.getByRole("button", { name: "Comment on line 5 of src/cart.js" }).click();
  await page.getByLabel("Comment on src/cart.js:5").fill("Round half to even, as the invoices do.");
}
