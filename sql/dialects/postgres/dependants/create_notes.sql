CREATE TEMPORARY TABLE IF NOT EXISTS varve_set_aside (
    kind TEXT,  -- as DROP spells it
    schema_name NAME,
    name NAME,
    signature TEXT,  -- the quoted name, with a routine's arguments
    id OID,
    is_to_drop BOOLEAN,
    is_wanted BOOLEAN,  -- the write fails unless it comes back
    creation TEXT,  -- NULL if only varve can make it again
    owner REGROLE,
    options TEXT,
    description TEXT,
    fittings TEXT[],  -- the statements for its grants, column comments, triggers and rules
    problem TEXT
) ON COMMIT DROP
