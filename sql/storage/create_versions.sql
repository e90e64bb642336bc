-- Every version, on two time axes: when it held (_valid_from, _valid_to), and which loads made it
-- known (_created), gave it its end (_closed) and replaced it by another row (_retired).
CREATE TABLE {{versions}} (
{{#columns}}
    {{column}} {{type}},
{{/columns}}
{{#abandoned}}
    {{column}} {{type}},  -- of a former column
{{/abandoned}}
    _key_id BIGINT NOT NULL,
    _row_id BIGINT NOT NULL,
    _version BIGINT NOT NULL,
    _valid_from TIMESTAMP(6) NOT NULL,
    _valid_to TIMESTAMP(6){{>storage/mostly_null}},
    _hash {{binary_type}} NOT NULL{{>storage/incompressible}},
    _load BIGINT NOT NULL,       -- from here to _delivered_at: the delivery that began the version
    _source {{text_type}},
    _contract BIGINT,
    _line BIGINT,
    _place BIGINT,
    _delivered_at TIMESTAMP(6),
    _refreshed_at TIMESTAMP(6),  -- the delivery that last changed an `overwrite` column
    _pinned BOOLEAN NOT NULL,    -- stays a version of its own beside an equal one
    _created BIGINT NOT NULL,
    _closed BIGINT{{>storage/mostly_null}},              -- NULL where the row was created with its end
    _retired BIGINT
)
