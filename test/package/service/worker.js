// A Cloudflare Worker that answers with every saved model. `workerd test` calls `test`, and opens no socket.
import { loadModel } from "orebody";
import { answersOf } from "./answers.js";
import fixtures from "./fixtures.json";

export default {
  test() {
    let compiledInstances = 0;
    WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
      construct(Instance, parts) {
        compiledInstances++;
        return new Instance(...parts);
      },
    });
    const answers = fixtures.map((fixture) => answersOf(loadModel, fixture));
    console.log(JSON.stringify({ answers, compiled: compiledInstances > 0 }));
  },
};
