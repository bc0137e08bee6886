use_default_settings: true
search:
  formats: [html, json]
server:
  # Only ClaimEval can reach this instance, and the limiter would take it for a bot.
  limiter: false
