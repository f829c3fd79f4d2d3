import { expect, test } from "vitest";
import { optionFacts } from "../../src/data/option-facts.js";
import { choice, either, flag, integer, interval, option, real } from "../../src/data/options.js";

test("an option's facts are read from its schema, through unions of unions", () => {
  const size = either(choice(["all", "sqrt"]), either(integer({ min: 1 }), real({ above: 0, below: 1 })));
  const facts = optionFacts({
    size: option("How many.", size, "all"),
    prune: option("Whether to cut.", flag(), () => true),
    span: option("From and to.", interval({ min: 0 })),
  });
  expect(facts).toMatchObject([
    {
      name: "size",
      description: "How many.",
      default: "all",
      choices: ["all", "sqrt"],
      ranges: [
        { min: 1, isWhole: true },
        { above: 0, below: 1, isWhole: false },
      ],
    },
    { name: "prune", expects: "true or false", default: true, choices: [false, true], ranges: [] },
    { name: "span", default: undefined, choices: [], ranges: [] },
  ]);
});
