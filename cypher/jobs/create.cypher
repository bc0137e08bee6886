CREATE (j:Job {status: "queued", attempts: 0, cancelling: false, created_at: timestamp(), seen_at: timestamp()})
SET j += $job
