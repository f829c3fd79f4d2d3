export { countVectorizer, formats, tfidfVectorizer, type Vectorizer } from "./vectorizers.js";
