MATCH (a:Atom {category: $category}) WITH a LIMIT $limit DETACH DELETE a RETURN count(*) AS removed
