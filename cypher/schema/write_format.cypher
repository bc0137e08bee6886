MERGE (f:Format {product: "claimeval"})
SET f.version = CASE WHEN f.version > $version THEN f.version ELSE $version END,
    f.definitions = coalesce(f.definitions, []) + $definitions
