MERGE (f:Format {product: "claimeval"}) ON CREATE SET f.version = $version
