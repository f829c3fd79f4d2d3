import { cart, type Table } from "orebody";
import { readTable } from "orebody/node";
import { connectQueue } from "orebody/queue";
import { treeToDot } from "orebody/report";

readTable("node_modules/orebody/samples/iris.csv").then((table: Table) => {
  const model = cart().fit(table.drop("species"), table.column("species"));
  const labels: string[] = cart()
    .fit([[1]], ["a"])
    .predict([[1]]);
  console.log(labels[0], treeToDot(model).startsWith("digraph"), typeof connectQueue);
});

// @ts-expect-error A learner cannot predict, which only real types know.
export type Predict = ReturnType<typeof cart>["predict"];
