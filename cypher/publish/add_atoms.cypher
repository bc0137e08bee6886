UNWIND $atoms AS atom
CREATE (:Atom {category: $category, predicate: atom.predicate, terms: atom.terms, value: atom.value})
