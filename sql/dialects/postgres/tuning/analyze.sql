ANALYZE (SKIP_LOCKED)
    {{versions}} (_key_id, _row_id, _valid_from, _valid_to, _hash, _created, _closed, _retired),
    {{keys}} (_key_id, {{match}}), {{ranges}}, {{partitions}}, {{spared}}, {{events}}
