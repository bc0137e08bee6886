MATCH (d:Domain {category: $category, platform: $name}) RETURN count(d) AS accounts
