"""Stand-ins for the outside services. Each takes the `Web` and a request, and gives that service's reply."""

from tests.loopback.server import Reply

KEY = "secret-test-key"
PAGE_SIZE = 10


def _listed(hits, start, **names):
    return [
        {theirs: hit[ours] for ours, theirs in names.items() if hit.get(ours)} | {"position": position}
        for position, hit in enumerate(hits[start : start + PAGE_SIZE], start=1)
    ]


def _organic(hits, start):
    return _listed(
        hits, start, url="link", title="title", snippet="snippet", date="date", shown="displayed_link"
    )


def searxng(web, request):
    fields = request.fields
    if fields.get("format") != "json":
        return Reply("<html>The search page</html>")
    if not fields.get("q"):
        return Reply({"error": "No query"}, 400)
    if any(word[0] in "!:<" for word in fields["q"].split()):
        return Reply("", 302, {"Location": "/a-command-was-obeyed"})
    start = (int(fields.get("pageno", 1)) - 1) * PAGE_SIZE
    results = _listed(
        web.hits(fields["q"]), start, url="url", title="title", snippet="content", date="publishedDate"
    )
    results = [{"publishedDate": None, "engine": "duckduckgo"} | result for result in results]
    return Reply({"query": fields["q"], "results": results, "answers": [], "unresponsive_engines": []})


def serper(web, request):
    if request.method != "POST" or request.headers.get("X-API-KEY") != KEY:
        return Reply({"message": "Unauthorized.", "statusCode": 403}, 403)
    organic = _organic(web.hits(request.fields["q"]), (request.fields.get("page", 1) - 1) * PAGE_SIZE)
    return Reply({"searchParameters": request.fields} | ({"organic": organic} if organic else {}))


def serpapi(web, request):
    fields = request.fields
    if fields.get("api_key") != KEY:
        return Reply({"error": f"Invalid API key {fields.get('api_key')}."}, 401)
    start = int(fields.get("start", 0)) if fields["engine"] == "google" else int(fields.get("first", 1)) - 1
    hits = web.hits(fields["q"])
    organic = _organic(hits if fields["engine"] == "google" else hits[::-1], start)
    found = {"organic_results": organic} if organic else {"error": "No results for this query."}
    return Reply({"search_metadata": {"status": "Success"}} | found)


def tavily(web, request):
    keyless = request.headers.get("X-Tavily-Access-Mode") == "keyless"
    if not keyless and request.headers.get("Authorization") != f"Bearer {KEY}":
        return Reply({"detail": {"error": "Unauthorized: missing or invalid API key."}}, 401)
    names = {"url": "url", "title": "title", "snippet": "content", "date": "published_date"}
    return Reply({"results": _listed(web.hits(request.fields["query"]), 0, **names)})


def fact_checks(web, request):
    if request.fields.get("key") != KEY:
        return Reply(
            {"error": {"code": 400, "message": f"API key not valid: {request.fields.get('key')}"}}, 400
        )
    hits = web.hits(request.fields["query"])
    reviews = _listed(hits, 0, url="url", title="title", rating="textualRating", date="reviewDate")
    claims = [
        {"text": hit["claim"], "claimReview": [review]} for hit, review in zip(hits, reviews, strict=True)
    ]
    return Reply({"claims": claims} if claims else {})


def wikipedia(web, request):
    fields = request.fields
    if not request.headers.get("User-Agent", "").startswith("ClaimEval/"):
        return Reply("Please set a user-agent", 403)
    if fields.get("prop") == "extracts":
        return Reply({"query": {"pages": {"1": {"extract": web.wiki[fields["titles"]]}}}})
    if len(fields["srsearch"]) > 300:
        return Reply({"error": {"code": "cirrussearch-query-too-long", "info": "Too long."}})
    words = set(fields["srsearch"].lower().split())
    found = [
        {"title": title, "snippet": f'<span class="searchmatch">{text[:80]}</span> &amp; more'}
        | {"timestamp": "2026-05-01T00:00:00Z"}
        for title, text in web.wiki.items()
        if words & set(title.lower().split())
    ]
    return Reply({"query": {"search": found[: int(fields.get("srlimit", 10))]}})


def libretranslate(web, request):
    fields = request.fields
    if not (fields.get("q") and fields.get("source") and fields.get("target")):
        return Reply({"error": "Invalid request: missing q parameter"}, 400)
    if fields["target"] not in ("ar", "en") or fields["source"] not in ("ar", "en"):
        return Reply({"error": "The language is not supported"}, 400)
    both_ways = web.dictionary | {english: arabic for arabic, english in web.dictionary.items()}
    return Reply({"translatedText": [both_ways.get(text, text) for text in fields["q"]]})
