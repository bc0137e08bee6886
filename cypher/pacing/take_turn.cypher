// `starts` has the times of the latest requests. timestamp() would give the time from before the lock.
MERGE (p:Pace {service: $service})
WITH p, datetime.realtime().epochMillis AS now
WITH p, now, [start IN coalesce(p.starts, []) WHERE start > now - $period] AS recent
WITH p, now, recent, coalesce(p.resume_at, 0) - now AS paused,
  CASE WHEN 0 < $requests <= size(recent) THEN recent[-$requests] + $period - now ELSE 0 END AS full
WITH p, now, recent, CASE WHEN paused > full THEN paused ELSE full END AS wait
FOREACH (_ IN CASE WHEN wait <= 0 AND $requests > 0 THEN [1] END | SET p.starts = recent + now)
RETURN wait
