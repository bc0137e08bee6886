# %% [markdown]
# # Check a table of chatbot answers against their sources
#
# Open this file as a notebook in VS Code, Spyder or Jupytext, or run it with Python. It needs Polars, and no
# database. The town and its bridge are made up.

# %%
import polars as pl

import claimeval

BRIDGE = "The Oxney Bridge opened to traffic in May 1932. It is 900 metres long."
TOWN = "Oxney is a market town on the river Ox. At the last census it had 9,050 residents."

answers = pl.DataFrame(
    [
        {"id": "bridge", "text": "Sure! The Oxney Bridge opened in 1932. It is 1,200 metres long."},
        {"id": "town", "text": "Oxney is a market town. Anything else?", "against": [TOWN]},
    ]
)

# %% [markdown]
# Each claim is worded to stand alone. Greetings and questions are left out.

# %%
print(pl.DataFrame(claimeval.find_claims(answers["text"][0])))

# %% [markdown]
# A row with an empty `against` is checked against the sources of the whole batch.

# %%
results = claimeval.verify_batch(answers, against=[BRIDGE])
claims = pl.DataFrame(
    {"answer": result["id"], "claim": claim["text"], "verdict": claim["verdict"], "quotes": claim["quotes"]}
    for result in results
    for claim in result["claims"]
)
print(claims.group_by("answer", "verdict").len())

# %% [markdown]
# For each false claim, what the source says instead:

# %%
for claim, quotes in claims.filter(verdict="false").select("claim", "quotes").rows():
    print(f"{claim}\n  The source says: {quotes[0]['text']}")
