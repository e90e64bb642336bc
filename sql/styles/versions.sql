{{! The versions of the wanted key, or of all keys. }}
SELECT v.*,
       {{#stores_key_hash}}(SELECT k._key_hash FROM {{keys}} AS k WHERE k._key_id = v._key_id){{/stores_key_hash}}{{^stores_key_hash}}{{key_digest}}{{/stores_key_hash}} AS _key_hash,
{{#by_day}}
       coalesce(v._delivered_at, v._valid_from) AS _began_at
{{/by_day}}
{{^by_day}}
       v._valid_from AS _began_at
{{/by_day}}
FROM (
{{#looks_back}}
    {{>common/known_versions}}
{{/looks_back}}
{{^looks_back}}
    SELECT * FROM {{versions}} WHERE _retired IS NULL
{{/looks_back}}
) AS v
{{>ask/key_filter}}
