MATCH (f:Format {product: "claimeval"}) RETURN max(f.version) AS version
