import type { Task } from "../../compute/threads/team.js";
import { ModelFileError, recordError } from "../../data/errors.js";
import type { Learner } from "../../data/learner.js";
import { revivePacked } from "../load-model.js";
import type { Outcome } from "./plan.js";
import { type SharedTrials, TRIALS_TASK } from "./run-here.js";
import { SHUFFLES_TASK, ShuffleScorer, type ShufflesTask } from "./shuffled-scores.js";
import { trialRunner } from "./trial.js";

const trialsTask: Task<SharedTrials, Outcome> = {
  name: TRIALS_TASK,
  start({ data, folds, learners: packed, trials }) {
    const learners = revivePacked<Learner[]>(packed);
    const run = trialRunner({ data, folds });
    return (chunk) => {
      const outcome = run({ ...trials[chunk], learner: learners[trials[chunk].learner] });
      return outcome.error ? { ...outcome, error: recordError(outcome.error) } : outcome;
    };
  },
};

const shufflesTask: ShufflesTask = {
  name: SHUFFLES_TASK,
  start({ model, ...shuffles }) {
    try {
      const scorer = new ShuffleScorer(revivePacked(model), shuffles);
      return (column) => scorer.shuffled(column);
    } catch (error) {
      if (error instanceof ModelFileError) return () => undefined;
      throw error;
    }
  },
};

export const tasks: readonly Task[] = [trialsTask, shufflesTask];
