import { c45, id3 } from "orebody";

export default [
  { learner: c45(), threaded: true },
  { learner: c45({ prune: false, criterion: "gain" }), input: "mixed", name: "mixed", threaded: true },
  { learner: id3(), input: "mixed", threaded: true },
];
