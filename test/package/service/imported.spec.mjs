import * as orebody from "orebody";
import * as files from "orebody/node";
import * as report from "orebody/report";
import suite from "./suite.cjs";

suite(orebody, files, report);
