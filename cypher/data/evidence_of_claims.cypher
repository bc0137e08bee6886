UNWIND $ids AS id
MATCH (:Claim {category: $category, id: id})<--(e:Evidence)
RETURN collect(e.id) AS ids
