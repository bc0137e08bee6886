MERGE (f:Format {product: "claimeval"}) ON CREATE SET f.version = $version
SET f.definitions = coalesce(f.definitions, []) + $definitions
