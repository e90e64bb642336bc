-- The rows as they were known before the load, where they have changed since.
SELECT k.*
FROM (
    {{>common/known_versions}}
      AND (_retired IS NOT NULL OR _closed > {{known_at}})
) k
