WITH $category AS name
@count
RETURN claims, labelled, evidence, pages, domains, verdicts, unseen
