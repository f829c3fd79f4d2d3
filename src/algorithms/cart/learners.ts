import { TREE_TRAITS } from "../../compute/trees/tree-model.js";
import { withClassWeights } from "../../data/class-weights.js";
import type { Features, Frame } from "../../data/frame.js";
import { trainingFrame, trainingLabels, trainingWeights } from "../../data/input.js";
import type { EncodedLabels, Label, Labels } from "../../data/labels.js";
import { type FitOptions, learner } from "../../data/learner.js";
import { parseOptions } from "../../data/options.js";
import { CartModel, CartRegressorModel } from "./models.js";
import { type CartOptions, type CartRegressorOptions, cartRegressorSchema, cartSchema } from "./options.js";
import { type FittedTree, TreeTrainer, withTrainer } from "./trainer.js";
import { regressionTargets } from "./training-set.js";
import { Working } from "./working.js";

/** A classification tree. It takes categories and gaps as they are. */
export function cart(given?: CartOptions) {
  const options = parseOptions("cart", cartSchema(), given);
  const consumer = { kind: "cart", traits: TREE_TRAITS } as const;
  return learner({
    ...consumer,
    task: "classification",
    options,
    fit<L extends Label>(X: Features, y: Labels<L>, fitOptions?: FitOptions): CartModel<L> {
      const frame = trainingFrame(X, consumer);
      const labels = trainingLabels(y, frame.rows);
      const weights = withClassWeights(options.classWeight, labels, trainingWeights(fitOptions, frame.rows, consumer));
      const names = { schema: frame.schema, classes: labels.classes };
      const modelOf = (fitted: FittedTree) => new CartModel({ ...names, ...fitted });
      const working = fitOptions?.onStep && new Working(fitOptions.onStep, names, modelOf);
      const targets = { criterion: options.criterion, codes: labels.codes, classCount: labels.classes.length };
      return withTrainer(frame, targets, options, (trainer) =>
        modelOf(trainer.fit(weights ?? equalWeights(frame), working, fitOptions?.onProgress)),
      );
    },
  });
}

/** A regression tree. It takes categories and gaps as they are. */
export function cartRegressor(given?: CartRegressorOptions) {
  const options = parseOptions("cartRegressor", cartRegressorSchema(), given);
  const consumer = { kind: "cartRegressor", traits: TREE_TRAITS } as const;
  return learner({
    ...consumer,
    task: "regression",
    options,
    fit(X: Features, y: Labels, fitOptions?: FitOptions): CartRegressorModel {
      const frame = trainingFrame(X, consumer);
      const targets = regressionTargets(y, frame.rows);
      const weights = trainingWeights(fitOptions, frame.rows, consumer);
      const names = { schema: frame.schema };
      const modelOf = (fitted: FittedTree) => new CartRegressorModel({ ...names, ...fitted });
      const working = fitOptions?.onStep && new Working(fitOptions.onStep, names, modelOf);
      return withTrainer(frame, targets, options, (trainer) =>
        modelOf(trainer.fit(weights ?? equalWeights(frame), working, fitOptions?.onProgress)),
      );
    },
  });
}

/** For boosting: ranks the columns once, and returns what fits `cart(given)` to these rows under any weights. */
export function cartRefitter<L extends Label>(frame: Frame, labels: EncodedLabels<L>, given?: CartOptions) {
  const options = parseOptions("cart", cartSchema(), given);
  const { classes, codes } = labels;
  const targets = { criterion: options.criterion, codes, classCount: classes.length };
  const trainer = new TreeTrainer(frame, targets, options, { isBoosted: true });
  return (weights: Float64Array): CartModel<L> => {
    const fitted = trainer.fit(withClassWeights(options.classWeight, labels, weights) ?? weights);
    return new CartModel({ schema: frame.schema, classes, ...fitted });
  };
}

function equalWeights({ rows }: Frame): Float64Array {
  return new Float64Array(rows).fill(1);
}
