// Scores JSON records over HTTP with a saved model:
//
//   npx orebody compare samples/loans.csv --out model.json
//   node examples/service/server.js model.json 3000
//   curl localhost:3000/predict -d '[{ "amount": 12000, "income": 30000, "purpose": "car" }]'
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { DataError, toRows } from "orebody";
import { readModel } from "orebody/node";

const MAX_BODY_BYTES = 1e6;
const [modelPath = "model.json", port = "3000"] = process.argv.slice(2);
const model = await readModel(modelPath);

function score(records) {
  const predictions = Array.from(model.predict(records));
  // What is missing, unseen or out of range, so that the caller knows how far to trust the answer.
  const findings = model.check(records);
  if (!model.predictProba) return { predictions, findings };
  return { predictions, findings, classes: model.classes, probabilities: toRows(model.predictProba(records)) };
}

async function answer(request) {
  if (request.method !== "POST" || request.url !== "/predict") return [404, { error: "POST records to /predict." }];
  if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES)) {
    return [413, { error: `Send a Content-Length of at most ${MAX_BODY_BYTES} bytes.` }];
  }
  try {
    const body = await json(request);
    return [200, score(Array.isArray(body) ? body : [body])];
  } catch (error) {
    // A DataError names the row and the column, so the caller can put it right.
    if (error instanceof DataError || error instanceof SyntaxError) return [400, { error: error.message }];
    console.error(error);
    return [500, { error: "The model failed." }];
  }
}

const server = createServer(async (request, response) => {
  const [status, body] = await answer(request);
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
});
server.listen(Number(port), "127.0.0.1", () => console.log(`Listening on http://127.0.0.1:${server.address().port}`));
