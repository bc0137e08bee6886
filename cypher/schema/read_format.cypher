MATCH (f:Format {product: "claimeval"}) RETURN max(f.version) AS version, head(collect(f.definitions)) AS definitions
