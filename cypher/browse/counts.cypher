WITH $category AS name
@count
RETURN {claims: claims, labelled: labelled, evidence: evidence, pages: pages, domains: domains} AS counts, verdicts, unseen
