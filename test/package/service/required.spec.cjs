require("./suite.cjs")(require("orebody"), require("orebody/node"), require("orebody/report"));
