WITH $category AS name
@count
RETURN unseen
