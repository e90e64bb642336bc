DROP VIEW pg_temp.varve_probe
