MERGE (p:Pace {service: $service})
WITH p, datetime.realtime().epochMillis + $pause AS resume_at
WHERE resume_at > coalesce(p.resume_at, 0)
SET p.resume_at = resume_at
